// SPDX-License-Identifier: MIT
// Keys come and go in several threads, and on both sides of a fork.

#include "pair.h"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 8, ROUNDS = 20 };

static void *churn(void *unused) {
  for (int round = 0; round < ROUNDS; round++)
    compare_ciphers_once();
  return unused;
}

static void still_encrypts(EVP_CIPHER_CTX *contexts[SIDES]) {
  uint8_t text[100] = {0}, out[SIDES][sizeof text];
  int len;
  EACH_SIDE(side)
  REQUIRE(
      EVP_EncryptUpdate(contexts[side], out[side], &len, text, sizeof text));
  REQUIRE(memcmp(out[OURS], out[PEER], sizeof text) == 0);
}

void concurrency(void) {
  uint8_t key[16], iv[12];
  fill(key, sizeof key), fill(iv, sizeof iv);
  EVP_CIPHER_CTX *old[SIDES];
  EACH_SIDE(side) {
    EVP_CIPHER *cipher = fetch_cipher(side, "AES-128-GCM");
    old[side] = EVP_CIPHER_CTX_new();
    REQUIRE(EVP_EncryptInit_ex(old[side], cipher, NULL, key, iv));
    EVP_CIPHER_free(cipher);
  }

  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++)
    REQUIRE(pthread_create(&threads[i], NULL, churn, NULL) == 0);
  for (int i = 0; i < 20000; i++)
    still_encrypts(old);
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], NULL);

  pid_t child = fork();
  churn(NULL);
  still_encrypts(old);
  EACH_SIDE(side) EVP_CIPHER_CTX_free(old[side]);
  if (child == 0)
    _exit(0);
  int status;
  REQUIRE(waitpid(child, &status, 0) == child && status == 0);
}
