// A parse makes thousands of small blocks that all die together, so they come from
// a few large chunks by moving a pointer. Counting them also bounds a parse's memory.

#include "flatten.h"

#include <stdlib.h>
#include <string.h>

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));

// Sizes are in words. A small block has the size that was asked for, and a large one the next power of two.
enum { SMALL = 64, CLASSES = SMALL + 64, CHUNK = 1 << 19 };

typedef uint64_t Word;

// Each block follows a word that holds its size. A chunk, and a block that is free, starts with a link to the next.
static _Thread_local struct {
  Word *next, *end;
  void *chunks, *unused[CLASSES];
  Cost *cost; // NULL outside a parse: the program may have other uses for tree-sitter
} arena;

static void *checked(void *block, size_t size) {
  if (!block && size) abort(); // as tree-sitter's own allocator does
  return block;
}

static void **unused(Word words) { return &arena.unused[words <= SMALL ? words : SMALL + __builtin_ctzll(words)]; }

static void grow(size_t words) {
  words += CHUNK;
  Word *chunk = checked(malloc(words * sizeof(Word)), words);
  *(void **)chunk = arena.chunks;
  arena.chunks = chunk;
  arena.next = chunk + 1;
  arena.end = chunk + words;
}

static void *arena_malloc(size_t size) {
  if (!arena.cost) return checked(malloc(size), size);
  arena.cost->steps++;
  Word words = size ? (size - 1) / sizeof(Word) + 1 : 1;
  if (words > SMALL) words = (Word)2 << (63 - __builtin_clzll(words - 1));
  void **list = unused(words);
  Word *block = *list;
  if (block) {
    *list = *(void **)block;
    return block;
  }
  if (words >= (size_t)(arena.end - arena.next)) grow(words);
  arena.cost->bytes += (words + 1) * sizeof(Word);
  block = arena.next + 1;
  block[-1] = words;
  arena.next = block + words;
  return block;
}

static void arena_free(void *block) {
  if (!arena.cost) {
    free(block);
  } else if (block) {
    void **list = unused(((Word *)block)[-1]);
    *(void **)block = *list;
    *list = block;
  }
}

static void *arena_calloc(size_t count, size_t size) { return memset(arena_malloc(count * size), 0, count * size); }

static void *arena_realloc(void *block, size_t size) {
  if (!arena.cost) return checked(realloc(block, size), size);
  if (!block) return arena_malloc(size);
  size_t old = ((Word *)block)[-1] * sizeof(Word);
  if (size <= old) return block;
  void *moved = memcpy(arena_malloc(size), block, old);
  arena_free(block);
  return moved;
}

// The Go binding would route every malloc through Go, which costs a third of the parse.
void flat_use_arena(void) { ts_set_allocator(arena_malloc, arena_calloc, arena_realloc, arena_free); }

void arena_open(void *buffer, size_t size, Cost *cost) {
  arena.next = buffer;
  arena.end = arena.next + size / sizeof(Word);
  arena.cost = cost;
}

bool arena_close(void) {
  bool held = !arena.chunks;
  while (arena.chunks) {
    void *chunk = arena.chunks;
    arena.chunks = *(void **)chunk;
    free(chunk);
  }
  memset(&arena, 0, sizeof arena);
  return held;
}
