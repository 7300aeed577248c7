#!/bin/sh
# SPDX-License-Identifier: MIT
# nginx, openssl s_server and curl use the provider in $1, each against a peer that does not.
# It works in the current folder, on sockets there.
set -eu
configuration=$1
trap 'kill $(cat ./*.pid 2>/dev/null) 2>/dev/null || true' EXIT

protected() { OPENSSL_CONF=$configuration "$@"; }
status() { protected openssl list -providers -verbose | sed -n 's/.*build info: \(enforce.*\)/\1/p'; }
carried() { status | sed 's/.*cipher bytes: \([0-9]*\).*/\1/'; }
await() { for _ in $(seq 600); do [ -S "$1" ] && return; sleep 0.1; done; exit 1; }
unprotected() { "$@"; }

# fetch protected|unprotected SOCKET VERSION
fetch() {
    "$1" curl --silent --show-error --cacert certificate.pem --unix-socket "$2" \
        "--tlsv$3" --tls-max "$3" --output fetched https://localhost/page
    cmp fetched page
}

# try NAME protected|unprotected SOCKET
try() {
    for version in 1.2 1.3; do
        before=$(carried)
        fetch "$2" "$3" $version
        [ $(($(carried) - before)) -ge 200000 ] && by=stubs || by=others
        echo "$1, TLS $version: carried by $by"
    done
}

status | cut -d';' -f1
openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj /CN=localhost \
    -keyout key.pem -out certificate.pem 2>/dev/null
head -c 200000 /dev/urandom >page
cat >nginx.conf <<END
daemon off;
pid nginx.pid;
worker_processes 2;
events {}
http {
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server {
        listen unix:nginx.sock ssl;
        ssl_protocols TLSv1.2 TLSv1.3;
        ssl_certificate certificate.pem;
        ssl_certificate_key key.pem;
        root .;
    }
}
END

OPENSSL_CONF=$configuration nginx -p . -c nginx.conf -e stderr &
await nginx.sock
try nginx unprotected nginx.sock
for _ in 1 2 3; do
    kill -HUP "$(cat nginx.pid)"
    fetch unprotected nginx.sock 1.3
done
try "nginx, reloaded" unprotected nginx.sock

OPENSSL_CONF=$configuration openssl s_server -quiet -WWW -unix ours.sock \
    -cert certificate.pem -key key.pem >/dev/null &
echo $! >ours.pid
await ours.sock
try s_server unprotected ours.sock

openssl s_server -quiet -WWW -unix peer.sock -cert certificate.pem -key key.pem >/dev/null &
echo $! >peer.pid
await peer.sock
try curl protected peer.sock
try control unprotected peer.sock
