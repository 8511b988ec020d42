"""Arguments and answers of the workspace's tools, a module for each toolset."""
