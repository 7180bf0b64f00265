"""The `roc-gui` program. The order matters here: the window is painted, and only then does the engine load."""

from functools import partial

from .preflight import install_advice, refuse

try:
    from .application import painted_wizard

    wizard = painted_wizard()

    from .launch import launch
except ImportError as error:  # Qt lacks a system library
    raise SystemExit(refuse(install_advice(f"{error}."))) from None

main = partial(launch, wizard)

if __name__ == "__main__":
    raise SystemExit(main())
