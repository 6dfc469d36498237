"""Every setting, its default and its checks."""
