"""Where both programs of the packaged application start. Their names tell them apart."""

import multiprocessing
import sys
from pathlib import Path

if __name__ == "__main__":
    multiprocessing.freeze_support()
    if Path(sys.executable).stem == "roc":
        from roc_cli.main import main
    else:
        from roc_gui.launch import main
    sys.exit(main())
