"""What the results say, as blocks that a log, a terminal or the wizard can show."""
