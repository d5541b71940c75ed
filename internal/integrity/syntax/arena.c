// A parse makes thousands of small blocks that all die together, so they come from
// one buffer by moving a pointer. What does not fit there comes from malloc.

#include "flatten.h"

#include <stdlib.h>
#include <string.h>

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));

// Each block follows a word that holds its size.
static _Thread_local struct { size_t *start, *next, *end; bool spilled; } arena;

static bool in_arena(const void *block) {
  return (uintptr_t)block > (uintptr_t)arena.start && (uintptr_t)block < (uintptr_t)arena.end;
}

static void *checked(void *block, size_t size) {
  if (!block && size) abort(); // as tree-sitter's own allocator does
  return block;
}

static void *arena_malloc(size_t size) {
  size_t words = size / sizeof(size_t) + (size % sizeof(size_t) != 0);
  if (words + 1 >= (size_t)(arena.end - arena.next)) {
    arena.spilled = true;
    return checked(malloc(size), size);
  }
  size_t *block = arena.next + 1;
  block[-1] = size;
  arena.next = block + words;
  return block;
}

static void *arena_calloc(size_t count, size_t size) { return memset(arena_malloc(count * size), 0, count * size); }

static void *arena_realloc(void *block, size_t size) {
  if (!block) return arena_malloc(size);
  if (!in_arena(block)) return checked(realloc(block, size), size);
  size_t old = ((size_t *)block)[-1];
  return size <= old ? block : memcpy(arena_malloc(size), block, old);
}

static void arena_free(void *block) {
  if (!in_arena(block)) free(block);
}

// The Go binding would route every malloc through Go, which costs a third of the parse.
void flat_use_arena(void) { ts_set_allocator(arena_malloc, arena_calloc, arena_realloc, arena_free); }

void arena_use(void *buffer, size_t size) {
  arena.start = arena.next = buffer;
  arena.end = buffer ? arena.start + size / sizeof(size_t) : NULL;
  arena.spilled = false;
}

bool arena_spilled(void) { return arena.spilled; }
