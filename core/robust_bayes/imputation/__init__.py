"""The multivariate normal model of data with gaps, for the detector and for associations."""
