#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// FlatNode is one node of a tree laid out in source order. It mirrors record in node.go.
typedef struct {
  uint32_t start, end;
  uint32_t parent;
  uint32_t after; // the index that follows the node's last descendant
  uint16_t symbol;
  uint8_t field;
  uint8_t flags;
} FlatNode;

enum { FLAT_NAMED = 1, FLAT_EXTRA = 2, FLAT_GAP = 4 };

// Cost is what a parse takes, counted so that it is the same on a busy machine as on an idle one.
typedef struct { uint64_t bytes, steps; } Cost;

// Kept gives the offsets of a tree that lies wholly in a scratch buffer, and of the room after it. Both are 0 for none.
typedef struct { size_t tree, used; } Kept;

// Edit mirrors edit in pair.go.
typedef struct { uint32_t start, end, length; } Edit;

// FlatTree is a parsed file. Its nodes are from malloc, or NULL if the cost passed its limit.
typedef struct {
  FlatNode *nodes;
  uint32_t count, depth;
  Cost cost;
  Kept kept;
} FlatTree;

void flat_use_arena(void);
FlatTree flat_parse(const void *language, const char *source, uint32_t length, const uint32_t *spans,
                    uint32_t span_count, Cost limit, void *scratch, size_t scratch_size,
                    Kept earlier, const Edit *edits, uint32_t edit_count);

// Until arena_close, what tree-sitter allocates on this thread comes first from buffer, and is added to cost.
void arena_open(void *buffer, size_t size, Cost *cost);
// arena_close reports whether buffer held it all.
bool arena_close(void);
