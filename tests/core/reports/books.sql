-- One row for each line on its order's day, and one for each later movement of it. Money is in cents.
-- A random shop's discounts, tax and shipping are fixed shares of its lines, so no share needs rounding.
CREATE OR REPLACE TABLE facts AS
WITH sold AS (
    SELECT *,
        coalesce(quantity * unit_price, 0) AS value,
        value * discount / greatest(sum(value) OVER its_order, 1) + line_discount AS taken_off,
        CASE WHEN kind = 'gift_card' THEN 0 ELSE value - taken_off END AS worth,
        bool_and(unit_price IS NOT NULL) OVER its_order AS is_priced,
        bool_and(quantity < 0) OVER its_order AS is_credit_note
    FROM orders JOIN lines USING (number) JOIN products USING (sku)
    WHERE status NOT IN ('cancelled', 'test')
    WINDOW its_order AS (PARTITION BY number)
), shared AS (
    SELECT *,
        coalesce(worth / nullif(sum(worth) OVER its_order, 0), 0) AS share,
        is_priced AND NOT is_credit_note AND bool_or(kind <> 'gift_card') OVER its_order
            AND bool_and(value - taken_off < 0.001) OVER its_order AS is_free,
        number = first(number) OVER (PARTITION BY customer ORDER BY is_credit_note, placed_at) AS is_first
    FROM sold
    WINDOW its_order AS (PARTITION BY number)
    -- Only now, since an order in another currency can be a customer's first.
    QUALIFY currency IN ('', 'USD')
), moves AS (
    SELECT number, position, placed_at AS moment, false AS is_later, false AS undated,
        quantity * (returned_at IS NULL)::INT AS moved, greatest(value, 0) AS charged, taken_off AS off,
        greatest(-value, 0) * (returned_at IS NULL)::INT AS back, shipping * share AS sent, tax * share AS taxed
    FROM shared
    UNION ALL -- The returned line of an exchange.
    SELECT number, position, returned_at, true, false, quantity, 0, 0, -value, 0, 0
    FROM shared WHERE returned_at IS NOT NULL
    UNION ALL -- A refund of one line, or of a part of everything.
    SELECT number, position, coalesce(refunded_at, placed_at), true, refunded_at IS NULL,
        -quantity * floor(part), 0, 0, (value - taken_off) * part,
        -shipping * share * part * (refunded_line IS NULL)::INT, -tax * share * part
    FROM shared JOIN (SELECT *, coalesce(part_of_total, 1) AS part FROM refunds) USING (number)
    WHERE coalesce(refunded_line, position) = position
), cents AS (
    SELECT number, position, moment, is_later, undated, moved::DECIMAL(18, 6) AS moved,
        round(100 * COLUMNS('^(charged|off|back|sent|taxed)$'))::BIGINT
    FROM moves
)
SELECT
    number, undated, moved, cost, is_priced, moment::DATE AS date,
    CASE WHEN NOT (is_later OR is_credit_note) THEN number END AS counted,
    kind = 'goods' AS is_goods,
    (kind <> 'gift_card')::INT AS is_sale,
    moved * is_goods::INT AS units,
    charged * is_sale AS gross_sales,
    off * is_sale AS discounts,
    -back * is_sale * (is_credit_note AND NOT is_goods)::INT AS adjustments,
    back * is_sale + adjustments AS returns,
    gross_sales - discounts - returns AS net_sales,
    sent, taxed,
    (charged - off - back) * (1 - is_sale) AS gift_card_sales,
    payment_status = 'pending' AS is_unpaid,
    CASE WHEN is_goods AND moved > 0 AND compare_at > unit_price
        THEN round(100 * moved * (compare_at - unit_price))::BIGINT ELSE 0 END AS markdowns,
    strftime(moment, '%Y-%m-%d') AS day,
    strftime(date_trunc('week', moment), '%Y-%m-%d') AS week,
    strftime(moment, '%Y-%m') AS month,
    year(moment) || '-Q' || quarter(moment) AS quarter,
    strftime(moment, '%Y') AS year,
    dayname(moment) AS weekday,
    CASE WHEN moment::TIME > TIME '00:00:00' THEN hour(moment)::TEXT END AS hour,
    sku AS product, title AS product_family, category, vendor, coalesce(supplier, vendor) AS supplier,
    size, color, tags, kind, country, region, city, channel, location, payment_method, discount_code, customer,
    CASE WHEN customer IS NULL THEN NULL WHEN is_first AND NOT is_credit_note THEN 'new' ELSE 'returning' END
        AS customer_type,
    CASE WHEN is_free THEN 'free' ELSE 'paid' END AS order_type,
    'USD' AS currency
FROM cents JOIN shared USING (number, position);

-- Both round halves away from zero, but for percentages, whose halves go up.
CREATE OR REPLACE MACRO money(cents) AS round(cents::DECIMAL(30, 8))::BIGINT / 100;
CREATE OR REPLACE MACRO percent(part, whole) AS CASE WHEN whole > 0 THEN floor(1000 * part / whole + 0.5) / 10 END;
