# SPDX-License-Identifier: MIT
"""The ciphers' inner values, which no library shows. The scans' OpenSSL control checks them."""

import math
import struct
from functools import reduce
from operator import xor

WORD = 0xFFFFFFFF


def xor_bytes(left: bytes, right: bytes) -> bytes:
    return bytes(a ^ b for a, b in zip(left, right, strict=True))


def _times(left: int, right: int) -> int:
    """The product in AES's field."""
    product = 0
    for bit in range(8):
        product ^= left * (right >> bit & 1)
        left = left << 1 ^ (0x11B if left & 0x80 else 0)
    return product


def _substitute(byte: int) -> int:
    inverse = next((other for other in range(256) if _times(byte, other) == 1), 0)
    return reduce(xor, (inverse * 0x101 >> (8 - n) & 0xFF for n in range(5)), 0x63)


SBOX = bytes(map(_substitute, range(256)))


def _mix_columns(block: bytes, factors: tuple[int, ...]) -> bytes:
    return bytes(
        reduce(xor, (_times(block[i & 12 | (i + n) & 3], f) for n, f in enumerate(factors)))
        for i in range(16)
    )


def aes_round_keys(key: bytes) -> list[bytes]:
    schedule, constant = key, 1
    while len(schedule) < 16 * (len(key) // 4 + 7):
        word = schedule[-4:]
        if len(schedule) % len(key) == 0:
            word = xor_bytes((word[1:] + word[:1]).translate(SBOX), bytes([constant, 0, 0, 0]))
            constant = _times(constant, 2)
        elif len(schedule) % 16 == 0:
            word = word.translate(SBOX)
        schedule += xor_bytes(word, schedule[-len(key) :][:4])
    return [schedule[i : i + 16] for i in range(0, len(schedule), 16)]


def aes_decryption_key(round_key: bytes) -> bytes:
    return _mix_columns(round_key, (14, 11, 13, 9))


def aes_encrypt(key: bytes, block: bytes) -> bytes:
    first, *others = aes_round_keys(key)
    block = xor_bytes(block, first)
    for round_key in others:
        block = bytes(SBOX[block[5 * i % 16]] for i in range(16))
        if round_key is not others[-1]:
            block = _mix_columns(block, (2, 3, 1, 1))
        block = xor_bytes(block, round_key)
    return block


def ghash_multiply(left: bytes, right: bytes) -> bytes:
    product, shifted = 0, int.from_bytes(left, "big")
    for bit in f"{int.from_bytes(right, 'big'):0128b}":
        product ^= shifted * int(bit)
        shifted = shifted >> 1 ^ (0xE1 << 120) * (shifted & 1)
    return product.to_bytes(16, "big")


def _rotate(word: int, right: int) -> int:
    return (word >> right | word << (32 - right)) & WORD


def chacha_block(key: bytes, counter: int, nonce: bytes) -> bytes:
    start = struct.unpack("<16I", b"expand 32-byte k" + key + struct.pack("<I", counter) + nonce)
    x = list(start)
    for diagonal in [0, 1] * 10:
        for column in range(4):
            a, b, c, d = (4 * row + (column + row * diagonal) % 4 for row in range(4))
            for to, by, into, left in ((a, b, d, 16), (c, d, b, 12), (a, b, d, 8), (c, d, b, 7)):
                x[to] = x[to] + x[by] & WORD
                x[into] = _rotate(x[into] ^ x[to], 32 - left)
    return struct.pack("<16I", *(a + b & WORD for a, b in zip(x, start, strict=True)))


PRIMES = [n for n in range(2, 312) if all(n % factor for factor in range(2, n))]
SHA256_START = struct.pack(">8I", *(math.isqrt(prime << 64) & WORD for prime in PRIMES[:8]))


def sha256_compress(state: bytes, block: bytes) -> bytes:
    start = struct.unpack(">8I", state)
    w = list(struct.unpack(">16I", block))
    a, b, c, d, e, f, g, h = start
    for i, prime in enumerate(PRIMES):
        low = _rotate(w[i + 1], 7) ^ _rotate(w[i + 1], 18) ^ w[i + 1] >> 3
        high = _rotate(w[i + 14], 17) ^ _rotate(w[i + 14], 19) ^ w[i + 14] >> 10
        w.append(w[i] + low + w[i + 9] + high & WORD)
        first = h + (_rotate(e, 6) ^ _rotate(e, 11) ^ _rotate(e, 25)) + (e & f ^ ~e & g)
        first += int(math.cbrt(prime) * 2**32) + w[i]
        second = (_rotate(a, 2) ^ _rotate(a, 13) ^ _rotate(a, 22)) + (a & b ^ a & c ^ b & c)
        a, b, c, d, e, f, g, h = first + second & WORD, a, b, c, d + first & WORD, e, f, g
    end = zip(start, (a, b, c, d, e, f, g, h), strict=True)
    return struct.pack(">8I", *(old + new & WORD for old, new in end))
