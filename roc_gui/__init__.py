"""The wizard. It draws the engine's session and holds no statistics or parsing of its own."""

import roc_cli  # noqa: F401  (its settings of the process must come before the libraries that read them)
