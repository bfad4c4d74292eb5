"""The layouts in which results are published. Each module recognises one and turns it into records."""
