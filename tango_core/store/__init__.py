"""Tables, transactions, migrations, the ledger and the change journal."""
