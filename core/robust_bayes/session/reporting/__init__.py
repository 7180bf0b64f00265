"""A session as pages, a report, a log and hand-outs."""
