"""The same steps in smaller tasks, for a model that can manage only one short question at a time."""
