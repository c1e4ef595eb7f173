"""What differs between a decision, a PRD, a review and other documents."""
