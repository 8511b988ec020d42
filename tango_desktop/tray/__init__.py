"""The tray icon: the shop at a glance, and a menu that does what the commands do."""
