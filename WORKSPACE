workspace(name = "clrig")

# A project that depends on clrig never reads this file, and keeps its own rules.
load("//:offline.bzl", "clrig_offline_rules")

clrig_offline_rules()
