"""Another file meets a model: it is mended, matched and compared with the training data."""
