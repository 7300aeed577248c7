# SPDX-License-Identifier: MIT
"""Prints a dummy key for each algorithm, and what a scan must not find. All of it is masked.

The nonce, the tweak and the message are zeros.
"""

import hashlib
import random
from collections.abc import Iterator

from xom import primitives
from xom.primitives import aes_encrypt, ghash_multiply, xor_bytes

MASK = 0x5A
KEY_SIZES = {
    "aes-128-ctr": 16,
    "aes-256-ctr": 32,
    "aes-128-xts": 32,
    "aes-256-xts": 64,
    "aes-128-gcm": 16,
    "aes-256-gcm": 32,
    "chacha20-poly1305": 32,
    "hmac-sha256": 104,  # Longer than a block, so that it is hashed first.
    "password-hash": 32,
}
Secrets = Iterator[tuple[str, bytes]]


def _round_keys(key: bytes) -> Secrets:
    for round_key in primitives.aes_round_keys(key)[len(key) // 16 :]:
        yield "round-key", round_key
        yield "round-key", primitives.aes_decryption_key(round_key)


def _gcm(key: bytes) -> Secrets:
    power = hash_key = aes_encrypt(key, bytes(16))
    for exponent in range(1, 49):
        # Carry-less multipliers want it shifted by a bit, and some want its halves summed.
        number = int.from_bytes(power, "big")
        shifted = (number << 1 ^ (0x1C2 << 120 | 1) * (number >> 127)).to_bytes(16, "big")
        for form in (power, shifted, xor_bytes(shifted[:8], shifted[8:])):
            yield "hash-key" if exponent == 1 else "hash-key-power", form
        power = ghash_multiply(power, hash_key)
    yield "E(J0)", aes_encrypt(key, (1).to_bytes(16, "big"))
    running = bytes(16)
    for counter in range(2, 10):
        ciphertext = aes_encrypt(key, counter.to_bytes(16, "big"))
        running = ghash_multiply(xor_bytes(running, ciphertext), hash_key)
        yield "running-hash", running
    # The hash of one block of zeros and its length. It is J0 for a nonce of 16 bytes, and the
    # tag of such a forged ciphertext hides it only behind E(J0).
    hashed = ghash_multiply((128).to_bytes(16, "big"), hash_key)
    yield "running-hash", hashed
    yield "E(J0)", aes_encrypt(key, hashed)
    yield "forged-tag", xor_bytes(hashed, aes_encrypt(key, (1).to_bytes(16, "big")))


def _secrets(algorithm: str, key: bytes) -> Secrets:
    yield "key", key
    if algorithm.endswith("xts"):
        data_key, tweak_key = key[: len(key) // 2], key[len(key) // 2 :]
        yield from _round_keys(data_key)
        yield from _round_keys(tweak_key)
        yield "tweak", aes_encrypt(tweak_key, bytes(16))
    elif algorithm.startswith("aes"):
        yield from _round_keys(key)
    if algorithm.endswith("gcm"):
        yield from _gcm(key)
    elif algorithm.endswith("poly1305"):
        one_time_key = primitives.chacha_block(key, 0, bytes(12))[:32]
        clamped = int.from_bytes(one_time_key[:16], "little") & 0x0FFFFFFC0FFFFFFC0FFFFFFC0FFFFFFF
        yield "hash-key", one_time_key + clamped.to_bytes(16, "little")
    elif algorithm.startswith("hmac"):
        digest = hashlib.sha256(key).digest()
        yield "key", digest
        for pad in (0x36, 0x5C):
            block = bytes(byte ^ pad for byte in digest.ljust(64, b"\0"))
            yield "key", block[: len(digest)]
            state = primitives.sha256_compress(primitives.SHA256_START, block)
            yield "midstate", state
            yield "running-hash", primitives.sha256_compress(state, bytes(64))


def _pieces(secret: bytes) -> Iterator[bytes]:
    """Each eight bytes, in either byte order and either word order."""
    for start in range(0, len(secret), 8):
        first, second = secret[start : start + 4], secret[start + 4 : start + 8]
        for pair in (first + second, second + first):
            yield from (pair, pair[::-1])


def _lone_words(secret: bytes) -> Iterator[bytes]:
    """Each four bytes, as a 64-bit register holds them."""
    for start in range(0, len(secret), 4):
        for word in (secret[start : start + 4], secret[start : start + 4][::-1]):
            yield from (word + bytes(4), word + b"\xff" * 4)


def _masked(value: bytes) -> str:
    return bytes(byte ^ MASK for byte in value).hex()


def main() -> None:
    for algorithm, size in KEY_SIZES.items():
        key = random.Random(algorithm).randbytes(size)
        print(algorithm, "input", _masked(key))
        for kind, secret in _secrets(algorithm, key):
            for piece in _pieces(secret):
                print(algorithm, kind, _masked(piece))
            if kind in ("key", "midstate") and not algorithm.startswith("aes"):
                for word in _lone_words(secret):
                    print(algorithm, kind, _masked(word), "aligned")


main()
