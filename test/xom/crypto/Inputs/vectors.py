# SPDX-License-Identifier: MIT
"""Writes the NIST CAVP and RFC vectors of cryptography-vectors as the cases of case.h."""

import argparse
import struct
import sys
from collections.abc import Iterator
from importlib.resources import files
from itertools import islice

Record = dict[str, str]

# For each field of case.h, what the files call it.
FIELD_NAMES = (
    ("key",),
    ("iv", "nonce", "i"),
    ("aad", "ad", "msg"),
    ("pt", "plaintext", "in"),
    ("ct", "ciphertext"),
    ("tag", "md"),
)
SOURCES = [
    *(
        (f"aes-{bits}-{mode}", f"ciphers/AES/{path.format(bits)}")
        for bits in (128, 256)
        for mode, path in (
            ("ctr", "CTR/aes-{}-ctr.txt"),
            ("ctr", "ECB/ECBKeySbox{}.rsp"),
            ("ctr", "ECB/ECBVarKey{}.rsp"),
            ("ctr", "ECB/ECBVarTxt{}.rsp"),
            ("xts", "XTS/tweak-128hexstr/XTSGenAES{}.rsp"),
            ("xts", "XTS/tweak-dataunitseqno/XTSGenAES{}.rsp"),
            ("gcm", "GCM/gcmEncryptExtIV{}.rsp"),
            ("gcm", "GCM/gcmDecrypt{}.rsp"),
        )
    ),
    ("chacha20-poly1305", "ciphers/ChaCha20Poly1305/boringssl.txt"),
    ("chacha20-poly1305", "ciphers/ChaCha20Poly1305/openssl.txt"),
    ("hmac-sha256", "HMAC/rfc-4231-sha256.txt"),
    ("hmac-sha256", "KDF/nist-800-108-KBKDF-CTR.txt"),
]


def paragraphs(path: str) -> Iterator[Record]:
    for paragraph in files("cryptography_vectors").joinpath(path).read_text().split("\n\n"):
        lines = (line.partition("=") for line in reversed(paragraph.splitlines()))
        yield {name.strip().lower(): value.strip() for name, _, value in lines}


def records(path: str) -> Iterator[Record]:
    """The package has no CAVP file for CTR or HMAC, so ECB and a key derivation stand in."""
    function = ""
    for record in paragraphs(path):
        function = record.get("[prf", function)
        if "ki" in record and function == "HMAC_SHA256]":
            yield {"key": record["ki"], "msg": record["instring"], "md": record["ko"][:64]}
        elif "key" in record and "/ECB/" in path:
            yield record | {"iv": record["plaintext"], "plaintext": "00" * 16}
        # XTS is also defined for parts of a byte; libxom's lengths are in bytes.
        elif "key" in record and int(record.get("dataunitlen", 0)) % 8 == 0:
            yield record


def decode(value: str) -> bytes:
    return value[1:-1].encode() if value.startswith('"') else bytes.fromhex(value)


def encode(algorithm: str, record: Record) -> bytes:
    if number := record.get("dataunitseqnumber"):
        record["iv"] = int(number).to_bytes(16, "little").hex()
    fields = [decode(next((record[n] for n in names if n in record), "")) for names in FIELD_NAMES]
    valid = "fail" not in record and "result" not in record
    header = struct.pack("<20s7I", algorithm.encode(), valid, *map(len, fields))
    return b"".join([header, *fields])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="part of an algorithm's name")
    parser.add_argument("--every", type=int, default=1, help="thin out the CAVP files")
    args = parser.parse_args()
    for algorithm, path in SOURCES:
        if args.only in algorithm:
            step = args.every if path.endswith(".rsp") or "nist" in path else 1
            for record in islice(records(path), 0, None, step):
                sys.stdout.buffer.write(encode(algorithm, record))


if __name__ == "__main__":
    main()
