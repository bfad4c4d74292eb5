"""Study files, and the runner that turns them into stored attempts."""
