#!/bin/sh
# SPDX-License-Identifier: MIT
# Serves, over HTTPS, a page that SQLite made on the disk.
set -e
mkdir -p /var/www
mount -t ext4 /dev/vda /var/www
cd /var/www
sqlite3 squares.db 'pragma journal_mode = wal' \
  'create table squares as select value * value as square from generate_series(1, 10000)' \
  'create index by_square on squares (square)' 'pragma integrity_check'
sqlite3 squares.db "select 'sum ' || sum(square) from squares" >index.html

openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj /CN=localhost \
  -keyout /tmp/key.pem -out /tmp/certificate.pem 2>/dev/null
cat >/etc/nginx/conf.d/test.conf <<END
server {
  listen 127.0.0.1:443 ssl;
  ssl_certificate /tmp/certificate.pem;
  ssl_certificate_key /tmp/key.pem;
  root /var/www;
}
END
nginx
printf 'GET / HTTP/1.0\r\n\r\n' | openssl s_client -quiet -connect 127.0.0.1:443 \
  -CAfile /tmp/certificate.pem -verify_hostname localhost -verify_return_error 2>/dev/null
# shellcheck disable=SC2009 # BusyBox has no pgrep that selects by user.
echo "workers: $(ps -o user,args | grep -c '^www-data *nginx: worker')"
