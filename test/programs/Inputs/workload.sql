-- SPDX-License-Identifier: MIT
-- Reaches SQLite's tables of callbacks: functions, collations, virtual tables, the VFS and the WAL.
PRAGMA journal_mode = WAL;
PRAGMA synchronous = OFF;
PRAGMA foreign_keys = ON;

CREATE TABLE account(id INTEGER PRIMARY KEY, name TEXT COLLATE NOCASE UNIQUE, balance INTEGER);
CREATE TABLE payment(
  id INTEGER PRIMARY KEY,
  account REFERENCES account ON DELETE CASCADE,
  amount INTEGER CHECK (amount <> 0),
  note TEXT
);
CREATE INDEX payment_by_account ON payment(account, amount);
CREATE TRIGGER book AFTER INSERT ON payment BEGIN
  UPDATE account SET balance = balance + new.amount WHERE id = new.account;
END;

INSERT INTO account SELECT value, printf('Holder%d', value), 0 FROM generate_series(1, 40);
INSERT INTO payment
  SELECT value, value * 7 % 40 + 1, value * 7919 % 2000 * 2 - 1999,
         json_object('day', date('2020-01-01', value || ' days'), 'tags', json_array(value % 3, 'x'))
  FROM generate_series(1, 600);

SELECT name, balance, rank() OVER (ORDER BY balance DESC), sum(balance) OVER (ORDER BY id ROWS 2 PRECEDING)
  FROM account ORDER BY name COLLATE uint;
SELECT substr(note ->> 'day', 1, 7) AS month, count(*), round(avg(amount), 2), group_concat(DISTINCT account % 3)
  FROM payment GROUP BY month;
SELECT tag.value, count(*) FROM payment, json_each(note, '$.tags') AS tag GROUP BY 1;
SELECT count(*), round(sum(sqrt(abs(balance))), 4) FROM account WHERE name REGEXP '^Holder[1-3]+$';
SELECT decimal_sum(amount), hex(sha3(group_concat(note))) FROM payment;
WITH RECURSIVE collatz(n) AS (
  VALUES (27) UNION ALL SELECT iif(n % 2, 3 * n + 1, n / 2) FROM collatz WHERE n > 1
) SELECT count(*), max(n) FROM collatz;

SAVEPOINT trial;
DELETE FROM account WHERE balance < 0;
SELECT count(*) FROM payment;
ROLLBACK TO trial;
RELEASE trial;
INSERT INTO account VALUES (99, 'HOLDER1', 5) ON CONFLICT (name) DO UPDATE SET balance = 0 RETURNING id;
ALTER TABLE payment RENAME COLUMN note TO details;
ANALYZE;
VACUUM;
PRAGMA wal_checkpoint(TRUNCATE);
PRAGMA integrity_check;
.backup copy.db
.sha3sum
