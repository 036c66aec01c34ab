"""Renames the built-in provider, since no file can define a name in terms of itself."""

NativeCcInfo = CcInfo
