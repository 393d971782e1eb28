"""A module that the pipelines import."""

SUSPECT = "555"
