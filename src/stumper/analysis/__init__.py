"""Questions asked of stored attempts."""
