"""What a report says, and in what order, whatever its format. Each kind extends `base.Layout`."""
