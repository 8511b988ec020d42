"""The change journal as the merchant sees it, and undo."""
