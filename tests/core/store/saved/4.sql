BEGIN TRANSACTION;
CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY);
INSERT INTO "alembic_version" VALUES('0004');
CREATE TABLE archive (
	id INTEGER NOT NULL, 
	change_id INTEGER NOT NULL, 
	table_name TEXT NOT NULL, 
	rows JSON NOT NULL, 
	PRIMARY KEY (id), 
	CONSTRAINT fk_archive_change_id FOREIGN KEY(change_id) REFERENCES changes (id) DEFERRABLE INITIALLY DEFERRED
);
INSERT INTO "archive" VALUES(1,2,'orders','[{"id": 2, "lookup": "2", "platform": "table", "number": "2", "source_id": "", "placed_at": "2025-01-06T00:00:00", "updated_at": "2025-01-06T00:00:00", "cancelled_at": "", "status": "delivered", "payment_status": "", "channel": "", "discount_code": "", "currency": "USD", "day": 20094, "priced": 1, "customer_id": 0, "buyer_name": "", "buyer_search": "", "email": "", "city": "", "region": "", "country": "", "shipping": 0, "tax": 0, "adjustments": 0, "total": 1000, "change_id": 1}]');
INSERT INTO "archive" VALUES(2,2,'order_lines','[{"order_id": 2, "position": 0, "item_id": 1, "quantity": 1, "unit_price": 10000000, "units": 1, "gross": 1000, "discounts": 0, "returns": 0}]');
INSERT INTO "archive" VALUES(3,2,'listings','[{"id": 1, "origin": "table", "key": "A", "first_observed_at": "2026-12-27T06:43:21", "observed_at": "2026-12-27T06:43:21", "facts": {"sku": "A", "title": "Article A", "category": "tools", "tags": ["new"], "price": 12500000, "cost": 4000000}, "change_id": 1}]');
CREATE TABLE changes (
	id INTEGER NOT NULL, 
	at TEXT NOT NULL, 
	actor TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	summary TEXT NOT NULL, 
	currency_before TEXT NOT NULL, 
	undone_by INTEGER, 
	subjects JSON, 
	PRIMARY KEY (id)
);
INSERT INTO "changes" VALUES(1,'2026-12-27T06:43:21+00:00','python','import','Imported test records','XXX',NULL,'[]');
INSERT INTO "changes" VALUES(2,'2026-12-27T06:43:21+00:00','python','import','Imported test records','USD',NULL,'[]');
INSERT INTO "changes" VALUES(3,'2026-12-27T06:43:21+00:00','python','copy','Copied from mine','USD',NULL,'[]');
INSERT INTO "changes" VALUES(4,'2026-12-27T06:43:21+00:00','python','edit','Marked as fee: Article B','USD',NULL,'["product B"]');
INSERT INTO "changes" VALUES(5,'2026-12-27T06:43:21+00:00','test','order','Simulated order ord_my5hf66t_fpv_1 of 2 units','USD',NULL,'["product A"]');
INSERT INTO "changes" VALUES(6,'2026-12-27T06:43:21+00:00','test','edit','Updated stock, cost, supplier, case pack, lead time days of Article A, Kiln','USD',NULL,'["product A", "supplier kiln"]');
INSERT INTO "changes" VALUES(7,'2026-12-27T06:43:21+00:00','test','purchase','Made PO-0001 for 12 units from Kiln','USD',NULL,'["PO-0001"]');
INSERT INTO "changes" VALUES(8,'2026-12-27T06:43:21+00:00','test','delivery','Received 5 units of PO-0001','USD',NULL,'["PO-0001", "product A"]');
INSERT INTO "changes" VALUES(9,'2026-12-27T06:43:21+00:00','python','edit','Set unshipped hours, working days','USD',NULL,'["setting thresholds"]');
INSERT INTO "changes" VALUES(10,'2026-12-27T06:43:21+00:00','test','escalation','Escalated order 4','USD',NULL,'["order table 4"]');
INSERT INTO "changes" VALUES(11,'2026-12-27T06:43:21+00:00','python','escalation','Resolved the escalation of order 4','USD',NULL,'["order table 4"]');
INSERT INTO "changes" VALUES(12,'2026-12-27T06:43:21+00:00','test','escalation','Escalated order 4','USD',NULL,'["order table 4"]');
CREATE TABLE contacts (
	id INTEGER NOT NULL, 
	customer_id INTEGER NOT NULL, 
	at TEXT NOT NULL, 
	name TEXT NOT NULL, 
	email TEXT NOT NULL, 
	city TEXT NOT NULL, 
	region TEXT NOT NULL, 
	country TEXT NOT NULL, 
	change_id INTEGER NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "contacts" VALUES(1,2,'2025-02-03T00:00:00','Never Ordered','never@example.com','','','DE',2);
CREATE TABLE customer_countries (
	country TEXT NOT NULL, 
	customers INTEGER NOT NULL, 
	PRIMARY KEY (country)
);
INSERT INTO "customer_countries" VALUES('DE',2);
INSERT INTO "customer_countries" VALUES('',1);
CREATE TABLE customers (
	id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	latest_order INTEGER, 
	country TEXT, 
	PRIMARY KEY (id), 
	CONSTRAINT uq_customers_key UNIQUE ("key")
);
INSERT INTO "customers" VALUES(1,'email:330498c5d9ea09a2',1,'DE');
INSERT INTO "customers" VALUES(2,'email:1d5eac7de1f1d984',NULL,'DE');
INSERT INTO "customers" VALUES(3,'name:ada',5,'');
CREATE TABLE deliveries (
	id INTEGER NOT NULL, 
	purchase_order_id INTEGER NOT NULL, 
	at TEXT NOT NULL, 
	reference TEXT NOT NULL, 
	quantities JSON NOT NULL, 
	adds_stock INTEGER NOT NULL, 
	closes INTEGER NOT NULL, 
	change_id INTEGER NOT NULL, 
	PRIMARY KEY (id), 
	CONSTRAINT fk_deliveries_purchase_order_id FOREIGN KEY(purchase_order_id) REFERENCES purchase_orders (id) DEFERRABLE INITIALLY DEFERRED
);
INSERT INTO "deliveries" VALUES(1,1,'2026-12-27T06:43:21','D1','[5]',1,0,8);
CREATE TABLE escalations (
	id INTEGER NOT NULL, 
	platform TEXT NOT NULL, 
	number TEXT NOT NULL, 
	cause TEXT NOT NULL, 
	reason TEXT NOT NULL, 
	at TEXT NOT NULL, 
	actor TEXT NOT NULL, 
	change_id INTEGER NOT NULL, 
	resolved_at TEXT, 
	resolution TEXT, 
	resolved_by INTEGER, 
	PRIMARY KEY (id)
);
INSERT INTO "escalations" VALUES(1,'table','4','not_shipped','It has been unshipped for 144 hours of working days, past the 48 allowed.','2026-12-27T06:43:21','test',10,'2026-12-27T06:43:21','Rang the carrier',11);
INSERT INTO "escalations" VALUES(2,'table','4','not_shipped','Still here','2026-12-27T06:43:21','test',12,NULL,NULL,NULL);
CREATE TABLE fulfilments (
	order_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	stage TEXT NOT NULL, 
	at TEXT NOT NULL, 
	carrier TEXT NOT NULL, 
	tracking TEXT NOT NULL, 
	error TEXT NOT NULL, 
	PRIMARY KEY (order_id, position), 
	CONSTRAINT fk_fulfilments_order_id FOREIGN KEY(order_id) REFERENCES orders (id) DEFERRABLE INITIALLY DEFERRED
)
 WITHOUT ROWID

;
INSERT INTO "fulfilments" VALUES(1,0,'shipped','2025-02-03T00:00:00','Post','123','');
CREATE TABLE items (
	id INTEGER NOT NULL, 
	sku TEXT NOT NULL, 
	name TEXT NOT NULL, 
	source_product TEXT NOT NULL, 
	category TEXT NOT NULL, 
	vendor TEXT NOT NULL, 
	ships INTEGER NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "items" VALUES(1,'A','Article A','','','',1);
INSERT INTO "items" VALUES(2,'B','Article B','','','',1);
INSERT INTO "items" VALUES(3,'A','Article A','A','tools','',1);
CREATE TABLE ledger_blocks (
	id INTEGER NOT NULL, 
	last_order INTEGER NOT NULL, 
	first_day INTEGER NOT NULL, 
	last_day INTEGER NOT NULL, 
	first_order_day INTEGER, 
	last_order_day INTEGER, 
	newest TEXT NOT NULL, 
	documents INTEGER NOT NULL, 
	lines INTEGER NOT NULL, 
	counted INTEGER NOT NULL, 
	cancelled INTEGER NOT NULL, 
	foreign_currency INTEGER NOT NULL, 
	unpriced INTEGER NOT NULL, 
	simulated INTEGER NOT NULL, 
	undated_refunds INTEGER NOT NULL, 
	spread_refunds INTEGER NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "ledger_blocks" VALUES(1,5,20093,20814,20093,20814,'2025-03-01T00:00:00',5,6,3,1,1,0,1,0,1);
CREATE TABLE ledger_columns (
	block INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	dtype TEXT NOT NULL, 
	data BLOB NOT NULL, 
	PRIMARY KEY (block, name)
);
INSERT INTO "ledger_columns" VALUES(1,'status','<u1',X'020402000002');
INSERT INTO "ledger_columns" VALUES(1,'simulated','<u1',X'000000000100');
INSERT INTO "ledger_columns" VALUES(1,'country','<u1',X'010000000001');
INSERT INTO "ledger_columns" VALUES(1,'channel','<u1',X'000000000300');
INSERT INTO "ledger_columns" VALUES(1,'discount_code','<u1',X'020000000002');
INSERT INTO "ledger_columns" VALUES(1,'day','<u2',X'7D4E7E4EB44EA14E4E519A4E');
INSERT INTO "ledger_columns" VALUES(1,'shipping','<i2',X'9001000000000000000091FF');
INSERT INTO "ledger_columns" VALUES(1,'tax','<i2',X'0102000000000000000072FF');
INSERT INTO "ledger_columns" VALUES(1,'refund','<u1',X'000000000001');
INSERT INTO "ledger_columns" VALUES(1,'orders','<u1',X'010000010100');
INSERT INTO "ledger_columns" VALUES(1,'cancelled','<u1',X'000100000000');
INSERT INTO "ledger_columns" VALUES(1,'foreign_currency','<u1',X'000001000000');
INSERT INTO "ledger_columns" VALUES(1,'customer','<u1',X'010000000301');
INSERT INTO "ledger_columns" VALUES(1,'units','<u1',X'030000010200');
INSERT INTO "ledger_columns" VALUES(1,'sold','<u1',X'030000010200');
INSERT INTO "ledger_columns" VALUES(1,'gross','<u2',X'B80B00000000E803280A0000');
INSERT INTO "ledger_columns" VALUES(1,'discounts','<u2',X'2C0100000000000000000000');
INSERT INTO "ledger_columns" VALUES(1,'returns','<u2',X'00000000000000000000EB02');
INSERT INTO "ledger_columns" VALUES(1,'net','<i2',X'8C0A00000000E803280A15FD');
INSERT INTO "ledger_columns" VALUES(1,'line.entry','<u1',X'0000010203040505');
INSERT INTO "ledger_columns" VALUES(1,'line.item','<u1',X'0102010101030102');
INSERT INTO "ledger_columns" VALUES(1,'line.price','<i4',X'20BCBE00404B4C00809698008096980080969800405DC6000000000000000000');
INSERT INTO "ledger_columns" VALUES(1,'line.units','<u1',X'0201000001020000');
INSERT INTO "ledger_columns" VALUES(1,'line.gross','<u2',X'C409F40100000000E803280A00000000');
INSERT INTO "ledger_columns" VALUES(1,'line.discounts','<u1',X'FA32000000000000');
INSERT INTO "ledger_columns" VALUES(1,'line.returns','<u2',X'0000000000000000000000006F027C00');
INSERT INTO "ledger_columns" VALUES(1,'line.sold','<u1',X'0201000001020000');
INSERT INTO "ledger_columns" VALUES(1,'line.net','<i2',X'CA08C20100000000E803280A91FD84FF');
INSERT INTO "ledger_columns" VALUES(1,'line.shipping','<i2',X'4D0143000000000000000000A3FFEEFF');
INSERT INTO "ledger_columns" VALUES(1,'line.tax','<i2',X'AC01550000000000000000008AFFE8FF');
INSERT INTO "ledger_columns" VALUES(1,'item.id','<u1',X'010203');
INSERT INTO "ledger_columns" VALUES(1,'item.units','<u1',X'030102');
INSERT INTO "ledger_columns" VALUES(1,'item.sold','<u1',X'030102');
INSERT INTO "ledger_columns" VALUES(1,'item.gross','<u2',X'AC0DF401280A');
INSERT INTO "ledger_columns" VALUES(1,'item.discounts','<u1',X'FA3200');
INSERT INTO "ledger_columns" VALUES(1,'item.returns','<u2',X'6F027C000000');
INSERT INTO "ledger_columns" VALUES(1,'item.net','<u2',X'430A4601280A');
INSERT INTO "ledger_columns" VALUES(1,'item.shipping','<u1',X'F03100');
INSERT INTO "ledger_columns" VALUES(1,'item.tax','<u2',X'36013D000000');
CREATE TABLE ledger_days (
	day INTEGER NOT NULL, 
	block INTEGER NOT NULL, 
	units BIGINT NOT NULL, 
	sold BIGINT NOT NULL, 
	gross BIGINT NOT NULL, 
	discounts BIGINT NOT NULL, 
	returns BIGINT NOT NULL, 
	net BIGINT NOT NULL, 
	shipping BIGINT NOT NULL, 
	tax BIGINT NOT NULL, 
	adjustments BIGINT NOT NULL, 
	unpaid BIGINT NOT NULL, 
	orders INTEGER NOT NULL, 
	unpriced INTEGER NOT NULL, 
	cancelled INTEGER NOT NULL, 
	foreign_currency INTEGER NOT NULL, 
	imported INTEGER NOT NULL, 
	PRIMARY KEY (day, block)
)
 WITHOUT ROWID

;
INSERT INTO "ledger_days" VALUES(20093,1,3,3,3000,300,0,2700,400,513,0,0,1,0,0,0,1);
INSERT INTO "ledger_days" VALUES(20094,1,0,0,0,0,0,0,0,0,0,0,0,0,1,0,1);
INSERT INTO "ledger_days" VALUES(20122,1,0,0,0,0,747,-747,-111,-142,0,0,0,0,0,0,0);
INSERT INTO "ledger_days" VALUES(20129,1,1,1,1000,0,0,1000,0,0,0,0,1,0,0,0,1);
INSERT INTO "ledger_days" VALUES(20148,1,0,0,0,0,0,0,0,0,0,0,0,0,0,1,1);
INSERT INTO "ledger_days" VALUES(20814,1,2,2,2600,0,0,2600,0,0,0,0,1,0,0,0,0);
CREATE TABLE ledger_labels (
	id INTEGER NOT NULL, 
	dimension TEXT NOT NULL, 
	text TEXT NOT NULL, 
	PRIMARY KEY (id), 
	CONSTRAINT uq_ledger_labels_dimension UNIQUE (dimension, text)
);
INSERT INTO "ledger_labels" VALUES(1,'country','DE');
INSERT INTO "ledger_labels" VALUES(2,'discount_code','TEN');
INSERT INTO "ledger_labels" VALUES(3,'channel','simulated');
CREATE TABLE listings (
	id INTEGER NOT NULL, 
	origin TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	first_observed_at TEXT NOT NULL, 
	observed_at TEXT NOT NULL, 
	facts JSON NOT NULL, 
	change_id INTEGER NOT NULL, 
	PRIMARY KEY (id), 
	CONSTRAINT uq_listings_key UNIQUE ("key", origin)
);
INSERT INTO "listings" VALUES(1,'table','A','2026-12-27T06:43:21','2026-12-27T06:43:21','{"sku": "A", "title": "Article A", "category": "tools", "tags": ["new"], "price": 13000000, "cost": 4000000}',2);
INSERT INTO "listings" VALUES(2,'merchant','B','2026-12-27T06:43:21','2026-12-27T06:43:21','{"id": "B", "sku": "B", "title": "Article B", "kind": "fee"}',4);
INSERT INTO "listings" VALUES(3,'merchant','A','2026-12-27T06:43:21','2026-12-27T06:43:21','{"id": "A", "sku": "A", "title": "Article A", "cost": 4250000, "supplier": "Kiln", "case_pack": 6}',6);
CREATE TABLE order_lines (
	order_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	item_id INTEGER NOT NULL, 
	quantity BIGINT NOT NULL, 
	unit_price BIGINT, 
	units BIGINT NOT NULL, 
	gross BIGINT NOT NULL, 
	discounts BIGINT NOT NULL, 
	returns BIGINT NOT NULL, 
	PRIMARY KEY (order_id, position), 
	CONSTRAINT fk_order_lines_order_id FOREIGN KEY(order_id) REFERENCES orders (id) DEFERRABLE INITIALLY DEFERRED
)
 WITHOUT ROWID

;
INSERT INTO "order_lines" VALUES(1,0,1,2,12500000,2,2500,250,0);
INSERT INTO "order_lines" VALUES(1,1,2,1,5000000,1,500,50,0);
INSERT INTO "order_lines" VALUES(2,0,1,1,10000000,1,1000,0,0);
INSERT INTO "order_lines" VALUES(3,0,1,1,10000000,1,1000,0,0);
INSERT INTO "order_lines" VALUES(4,0,1,1,10000000,1,1000,0,0);
INSERT INTO "order_lines" VALUES(5,0,3,2,13000000,2,2600,0,0);
CREATE TABLE orders (
	id INTEGER NOT NULL, 
	lookup TEXT NOT NULL, 
	platform TEXT NOT NULL, 
	number TEXT NOT NULL, 
	source_id TEXT NOT NULL, 
	placed_at TEXT NOT NULL, 
	updated_at TEXT NOT NULL, 
	cancelled_at TEXT NOT NULL, 
	status TEXT NOT NULL, 
	payment_status TEXT NOT NULL, 
	channel TEXT NOT NULL, 
	discount_code TEXT NOT NULL, 
	currency TEXT NOT NULL, 
	day INTEGER NOT NULL, 
	priced INTEGER NOT NULL, 
	customer_id INTEGER NOT NULL, 
	buyer_name TEXT NOT NULL, 
	buyer_search TEXT NOT NULL, 
	email TEXT NOT NULL, 
	city TEXT NOT NULL, 
	region TEXT NOT NULL, 
	country TEXT NOT NULL, 
	shipping BIGINT NOT NULL, 
	tax BIGINT NOT NULL, 
	adjustments BIGINT NOT NULL, 
	total BIGINT NOT NULL, 
	change_id INTEGER NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "orders" VALUES(1,'1','table','1','','2025-01-05T00:00:00','2025-02-03T00:00:00','','delivered','','','TEN','USD',20093,1,1,'Zoë Example','zoe example','zoe@example.com','Köln','NW','DE',400,513,0,3613,1);
INSERT INTO "orders" VALUES(2,'2','table','2','','2025-01-06T00:00:00','2025-01-06T00:00:00','','cancelled','','','','USD',20094,1,0,'','','','','','',0,0,0,1000,2);
INSERT INTO "orders" VALUES(3,'3','table','3','','2025-03-01T00:00:00','2025-03-01T00:00:00','','delivered','','','','EUR',20148,1,0,'','','','','','',0,0,0,1000,2);
INSERT INTO "orders" VALUES(4,'4','table','4','','2025-02-10T00:00:00','2025-02-10T00:00:00','','pending','','','','USD',20129,1,0,'','','','','','',0,0,0,1000,2);
INSERT INTO "orders" VALUES(5,'ord_my5hf66t_fpv_1','simulated','ord_my5hf66t_fpv_1','','2026-12-27T06:43:21','2026-12-27T06:43:21','','pending','','simulated','','USD',20814,1,3,'Ada','ada','','','','',0,0,0,2600,5);
CREATE TABLE payments (
	order_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	status TEXT NOT NULL, 
	method TEXT NOT NULL, 
	at TEXT NOT NULL, 
	amount BIGINT, 
	PRIMARY KEY (order_id, position), 
	CONSTRAINT fk_payments_order_id FOREIGN KEY(order_id) REFERENCES orders (id) DEFERRABLE INITIALLY DEFERRED
)
 WITHOUT ROWID

;
INSERT INTO "payments" VALUES(1,0,'captured','card','2025-02-03T00:00:00',3613);
CREATE TABLE product_arrays (
	name TEXT NOT NULL, 
	dtype TEXT NOT NULL, 
	data BLOB NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "product_arrays" VALUES('product_of_item','<u1',X'00010201');
INSERT INTO "product_arrays" VALUES('cost','<i4',X'0000000090D9400000000000');
INSERT INTO "product_arrays" VALUES('is_goods','<u1',X'000100');
INSERT INTO "product_arrays" VALUES('family','<u1',X'000102');
INSERT INTO "product_arrays" VALUES('category','<u1',X'000100');
INSERT INTO "product_arrays" VALUES('vendor','<u1',X'000000');
CREATE TABLE products (
	id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	name TEXT NOT NULL, 
	family TEXT NOT NULL, 
	sku TEXT NOT NULL, 
	category TEXT NOT NULL, 
	vendor TEXT NOT NULL, 
	supplier TEXT NOT NULL, 
	status TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	listed INTEGER NOT NULL, 
	ambiguous INTEGER NOT NULL, 
	price BIGINT, 
	cost BIGINT, 
	stock BIGINT, 
	stock_at TEXT, 
	lead_time_days INTEGER, 
	case_pack INTEGER, 
	min_order INTEGER, 
	sku_search TEXT NOT NULL, 
	category_search TEXT NOT NULL, 
	options JSON NOT NULL, 
	tags JSON NOT NULL, 
	label_search TEXT NOT NULL, 
	description TEXT NOT NULL, 
	description_search TEXT NOT NULL, 
	sold_out JSON, 
	overruled TEXT, 
	PRIMARY KEY (id), 
	CONSTRAINT uq_products_key UNIQUE ("key")
);
INSERT INTO "products" VALUES(1,'A','Article A','Article A','A','tools','','Kiln','active','goods',1,0,13000000,4250000,8,'2026-12-27T06:43:21',NULL,6,NULL,'a','tools','[]','["new"]','article a
a
tools
new','','','[]','cost');
INSERT INTO "products" VALUES(2,'B','Article B','Article B','B','','','','active','fee',0,0,5000000,NULL,NULL,NULL,NULL,NULL,NULL,'b','','[]','[]','article b
b
','','','[]','');
CREATE TABLE purchase_orders (
	id INTEGER NOT NULL, 
	supplier TEXT NOT NULL, 
	at TEXT NOT NULL, 
	expected_on TEXT NOT NULL, 
	currency TEXT NOT NULL, 
	reference TEXT NOT NULL, 
	note TEXT NOT NULL, 
	policy TEXT NOT NULL, 
	lines JSON NOT NULL, 
	change_id INTEGER NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "purchase_orders" VALUES(1,'Kiln','2026-12-27T06:43:21','2999-01-01','USD','','Back door','','[["A", "A", "Article A", 12, 4250000]]',7);
CREATE TABLE refund_lines (
	order_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	refund INTEGER NOT NULL, 
	item_id INTEGER NOT NULL, 
	units BIGINT NOT NULL, 
	returns BIGINT NOT NULL, 
	PRIMARY KEY (order_id, position), 
	CONSTRAINT fk_refund_lines_order_id FOREIGN KEY(order_id) REFERENCES orders (id) DEFERRABLE INITIALLY DEFERRED
)
 WITHOUT ROWID

;
INSERT INTO "refund_lines" VALUES(1,0,0,1,0,623);
INSERT INTO "refund_lines" VALUES(1,1,0,2,0,124);
CREATE TABLE refunds (
	order_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	at TEXT NOT NULL, 
	day INTEGER NOT NULL, 
	itemised INTEGER NOT NULL, 
	amount BIGINT NOT NULL, 
	shipping BIGINT NOT NULL, 
	tax BIGINT NOT NULL, 
	adjustments BIGINT NOT NULL, 
	PRIMARY KEY (order_id, position), 
	CONSTRAINT fk_refunds_order_id FOREIGN KEY(order_id) REFERENCES orders (id) DEFERRABLE INITIALLY DEFERRED
)
 WITHOUT ROWID

;
INSERT INTO "refunds" VALUES(1,0,'2025-02-03T00:00:00',20122,0,1000,-111,-142,0);
CREATE TABLE shop (
	id INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	currency TEXT NOT NULL, 
	revision BIGINT NOT NULL, 
	demo JSON, 
	extent JSON NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "shop" VALUES(1,'sandbox','USD',12,NULL,'{"first_day": 20093, "first_order_day": 20093, "last_day": 20814, "last_order_day": 20814, "newest": "2025-03-01T00:00:00", "documents": 5, "lines": 6, "counted": 3, "cancelled": 1, "foreign_currency": 1, "unpriced": 0, "simulated": 1, "undated_refunds": 0, "spread_refunds": 1, "gaps": [], "last_imported_day": 20148}');
CREATE TABLE shop_settings (
	id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	value JSON NOT NULL, 
	change_id INTEGER NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "shop_settings" VALUES(1,'thresholds','{"unshipped_hours": 48.0, "working_days": ["mon", "tue"]}',9);
CREATE TABLE stock_counts (
	id INTEGER NOT NULL, 
	listing_id INTEGER NOT NULL, 
	location TEXT NOT NULL, 
	at TEXT NOT NULL, 
	quantity BIGINT, 
	change_id INTEGER NOT NULL, 
	PRIMARY KEY (id), 
	CONSTRAINT fk_stock_counts_listing_id FOREIGN KEY(listing_id) REFERENCES listings (id) DEFERRABLE INITIALLY DEFERRED
);
INSERT INTO "stock_counts" VALUES(1,1,'','2026-12-27T06:43:21',9,1);
INSERT INTO "stock_counts" VALUES(2,1,'','2026-12-27T06:43:21',7,2);
INSERT INTO "stock_counts" VALUES(3,3,'','2026-12-27T06:43:21',5,6);
CREATE TABLE supplier_terms (
	id INTEGER NOT NULL, 
	origin TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	lead_time_days INTEGER NOT NULL, 
	change_id INTEGER NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "supplier_terms" VALUES(1,'merchant','kiln',20,6);
CREATE UNIQUE INDEX ix_escalations_platform ON escalations (platform, number) WHERE resolved_by IS NULL;
CREATE INDEX ix_contacts_customer_id ON contacts (customer_id);
CREATE INDEX ix_items_source_product ON items (source_product);
CREATE INDEX ix_orders_customer_id ON orders (customer_id);
CREATE INDEX ix_orders_day ON orders (day);
CREATE UNIQUE INDEX ix_orders_lookup ON orders (lookup, platform, number);
CREATE INDEX ix_products_sku_search ON products (sku_search);
CREATE INDEX ix_customers_country ON customers (country, "key");
CREATE INDEX ix_archive_change_id ON archive (change_id);
CREATE INDEX ix_stock_counts_listing_id ON stock_counts (listing_id);
COMMIT;
