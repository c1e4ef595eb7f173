"""What each kind of report says, and in what order, whatever its format."""
