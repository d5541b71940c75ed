// Parsing and copying stay in C because each call across cgo costs more than the work it asks for.

#include "flatten.h"

#include <stdlib.h>

// go-tree-sitter links the library in but does not export its header, so the
// part of tree_sitter/api.h that is used here is declared again.
typedef struct TSParser TSParser;
typedef struct TSTree TSTree;
typedef struct { uint32_t row, column; } TSPoint;
typedef struct { TSPoint start_point, end_point; uint32_t start_byte, end_byte; } TSRange;
typedef struct { uint32_t start_byte, old_end_byte, new_end_byte; TSPoint start, old_end, new_end; } TSInputEdit;
typedef struct { uint32_t context[4]; const void *id; const TSTree *tree; } TSNode;
typedef struct { const void *tree; const void *id; uint32_t context[3]; } TSTreeCursor;
typedef struct { void *payload; uint32_t current_byte_offset; bool has_error; } TSParseState;
typedef struct { void *payload; bool (*progress_callback)(TSParseState *); } TSParseOptions;
typedef struct {
  void *payload;
  const char *(*read)(void *, uint32_t, TSPoint, uint32_t *);
  int encoding;
  void *decode;
} TSInput;

TSParser *ts_parser_new(void);
void ts_parser_delete(TSParser *);
bool ts_parser_set_language(TSParser *, const void *);
bool ts_parser_set_included_ranges(TSParser *, const TSRange *, uint32_t);
TSTree *ts_parser_parse_with_options(TSParser *, const TSTree *, TSInput, TSParseOptions);
void ts_tree_edit(TSTree *, const TSInputEdit *);
TSNode ts_tree_root_node(const TSTree *);
uint32_t ts_node_descendant_count(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
uint16_t ts_node_symbol(TSNode);
bool ts_node_is_named(TSNode);
bool ts_node_is_extra(TSNode);
bool ts_node_is_error(TSNode);
bool ts_node_is_missing(TSNode);
bool ts_node_has_error(TSNode);
TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);

typedef struct {
  const char *bytes;
  uint32_t length;
  Cost cost, limit;
} Job;

// Text is handed over a piece at a time, so that a scanner which reads it again and again is seen to work.
enum { PIECE = 1024, STEPS_A_PIECE = 100, STEPS_A_PROGRESS_CALL = 100 };

static bool past_limit(const Job *job) { return job->cost.bytes > job->limit.bytes || job->cost.steps > job->limit.steps; }

static const char *read_source(void *payload, uint32_t offset, TSPoint point, uint32_t *length) {
  (void)point;
  Job *job = payload;
  job->cost.steps += STEPS_A_PIECE;
  *length = offset < job->length && !past_limit(job) ? job->length - offset : 0;
  if (*length > PIECE) *length = PIECE;
  return *length ? job->bytes + offset : "";
}

static bool should_stop(TSParseState *state) {
  Job *job = state->payload;
  job->cost.steps += STEPS_A_PROGRESS_CALL;
  return past_limit(job);
}

// Lines are worked out in Go, from offsets; the points only have to increase.
static void include_spans(TSParser *parser, const uint32_t *spans, uint32_t count) {
  TSRange *ranges = calloc(count, sizeof(TSRange));
  for (uint32_t i = 0; i < count; i++) {
    uint32_t start = spans[2 * i], end = spans[2 * i + 1];
    ranges[i] = (TSRange){{start, 0}, {end, 0}, start, end};
  }
  ts_parser_set_included_ranges(parser, ranges, count);
  free(ranges);
}

// edited applies the last edit first, so that the offsets of the others hold.
static TSTree *edited(TSTree *tree, const Edit *edits, uint32_t count) {
  while (count--) {
    uint32_t start = edits[count].start, old_end = edits[count].end, new_end = start + edits[count].length;
    ts_tree_edit(tree, &(TSInputEdit){start, old_end, new_end, {start, 0}, {old_end, 0}, {new_end, 0}});
  }
  return tree;
}

// parse returns NULL past the job's limit.
static TSTree *parse(const void *language, Job *job, const uint32_t *spans, uint32_t span_count, const TSTree *old) {
  TSParser *parser = ts_parser_new();
  ts_parser_set_language(parser, language);
  if (span_count) include_spans(parser, spans, span_count);
  TSTree *tree = ts_parser_parse_with_options(parser, old, (TSInput){job, read_source, 0, NULL},
                                              (TSParseOptions){job, should_stop});
  ts_parser_delete(parser);
  return past_limit(job) ? NULL : tree;
}

// flat_copy fills nodes and returns the tree's depth.
static uint32_t flat_copy(TSNode root, FlatNode *nodes) {
  bool has_error = ts_node_has_error(root);
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  uint32_t count = 0, parent = 0, depth = 0, deepest = 0;
  for (;;) {
    TSNode node = ts_tree_cursor_current_node(&cursor);
    bool gap = has_error && (ts_node_is_error(node) || ts_node_is_missing(node));
    uint8_t flags = (ts_node_is_named(node) ? FLAT_NAMED : 0) | (gap ? FLAT_GAP : 0) |
                    (!gap && ts_node_is_extra(node) ? FLAT_EXTRA : 0);
    nodes[count] = (FlatNode){ts_node_start_byte(node), ts_node_end_byte(node), parent, count + 1,
                              ts_node_symbol(node), ts_tree_cursor_current_field_id(&cursor), flags};
    count++;
    if (ts_tree_cursor_goto_first_child(&cursor)) {
      parent = count - 1;
      if (++depth > deepest) deepest = depth;
      continue;
    }
    while (!ts_tree_cursor_goto_next_sibling(&cursor)) {
      if (!ts_tree_cursor_goto_parent(&cursor)) {
        ts_tree_cursor_delete(&cursor);
        return deepest;
      }
      nodes[parent].after = count;
      parent = nodes[parent].parent;
      depth--;
    }
  }
}

FlatTree flat_parse(const void *language, const char *bytes, uint32_t length, const uint32_t *spans,
                    uint32_t span_count, Cost limit, void *scratch, size_t scratch_size,
                    Kept earlier, const Edit *edits, uint32_t edit_count) {
  FlatTree flat = {0};
  Job job = {bytes, length, {0, 0}, limit};
  char *buffer = scratch;
  arena_open(buffer + earlier.used, scratch_size - earlier.used, &job.cost);
  TSTree *old = earlier.tree ? edited((TSTree *)(buffer + earlier.tree), edits, edit_count) : NULL;
  TSTree *tree = parse(language, &job, spans, span_count, old);
  flat.cost = job.cost;
  if (tree) {
    TSNode root = ts_tree_root_node(tree);
    flat.count = ts_node_descendant_count(root);
    flat.nodes = malloc(flat.count * sizeof(FlatNode));
    if (!flat.nodes) abort();
    flat.depth = flat_copy(root, flat.nodes);
  }
  if (arena_close() && tree) flat.kept = (Kept){(char *)tree - buffer, earlier.used + job.cost.bytes};
  return flat;
}
