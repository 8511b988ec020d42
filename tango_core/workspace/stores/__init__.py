"""Where revisions and their names are kept. `contract.StoreContract` tests a store of your own."""

from tango_core.workspace.stores.protocol import Lineage, Name, Revision, Store, Transaction

__all__ = ["Lineage", "Name", "Revision", "Store", "Transaction"]
