"""From a source to a model, and from a model to the violations in a source."""
