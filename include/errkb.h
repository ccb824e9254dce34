/* errkb: hand over raw log bytes, get back what failed, why, what to try first and what to avoid.
 *
 *   errkb_db       the built-in catalog with the user's store over it     any thread
 *   errkb_matcher  those records compiled, as they were at one moment     any thread
 *   errkb_scanner  one search of a log                                    one thread at a time
 *   errkb_report   a result, read-only and complete in itself             any thread
 *
 * Ownership. What arrives through an output parameter is yours, to release with its _free or
 * _close. What a function returns is borrowed from the handle that it was given. Each handle keeps
 * alive what it needs, so they may be released in any order. Releasing NULL does nothing.
 *
 * Failures. A call that can fail returns errkb_status, leaves its outputs NULL on failure, and
 * describes the failure through its last parameter unless that is NULL. Finding nothing is success.
 * The library never prints or exits.
 *
 * Text. Logs are bytes with a length. All text that comes back is UTF-8, except that file names
 * outside JSON are the bytes that they were. A `language` is a tag or locale name: one that starts
 * with "zh" gives Chinese; NULL and any other give English.
 *
 * Later releases. They keep all that is here, and may add functions, enum values, JSON keys, and
 * fields at the end of structs. So take any status above ERRKB_STOPPED as a failure, and initialise
 * options with their _INIT; NULL or zero means the default. Result structs are only ever handed out
 * one at a time, by pointer. schema/output/ describes the JSON.
 */
#ifndef ERRKB_H
#define ERRKB_H

#include <stddef.h>
#include <stdint.h>

#define ERRKB_VERSION "1.0.0"

#if defined(__GNUC__)
#define ERRKB_API __attribute__((visibility("default")))
#else
#define ERRKB_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct errkb_db errkb_db;
typedef struct errkb_matcher errkb_matcher;
typedef struct errkb_scanner errkb_scanner;
typedef struct errkb_report errkb_report;
typedef struct errkb_error errkb_error;

/* The version of the library in use; ERRKB_VERSION is that of this header. */
ERRKB_API const char* errkb_version(void);

/* Releases text that arrived through a `char **`. */
ERRKB_API void errkb_string_free(char* string);

/* ---- Errors ---- */

typedef enum errkb_status {
  ERRKB_OK = 0,
  ERRKB_STOPPED = 1,         /* A callback asked to stop. No error is set. */
  ERRKB_ERROR_ARGUMENT = 2,  /* The call itself is wrong. */
  ERRKB_ERROR_NOT_FOUND = 3, /* No such record, fix, outcome, component or runbook. */
  ERRKB_ERROR_IO = 4,        /* A file could not be read or written. */
  ERRKB_ERROR_RECORD = 5,    /* Records or rules are invalid; the error lists every problem. */
  ERRKB_ERROR_STORE = 6,     /* The store is damaged, too new or another program's. */
  ERRKB_ERROR_BUSY = 7,      /* Another process kept the store locked. */
  ERRKB_ERROR_MEMORY = 8,    /* The error may be NULL. */
  ERRKB_ERROR_INTERNAL = 9
} errkb_status;

/* For people: the file, the place and the cause, with a line for each problem. */
ERRKB_API const char* errkb_error_message(const errkb_error* error, const char* language);
/* For programs: {"error", "code", "problems"}, as schema/output/error.schema.json describes. */
ERRKB_API const char* errkb_error_json(const errkb_error* error, const char* language);
ERRKB_API void errkb_error_free(errkb_error* error);

/* ---- Records ---- */

typedef struct errkb_db_options {
  size_t struct_size;
  int no_builtin;          /* Non-zero: the user's store alone. */
  const char* catalog_dir; /* A folder of record files to use in place of the built-in catalog. */
  /* Where the user's records are kept compiled. NULL: errkb in the XDG cache folder; "": nowhere.
   */
  const char* cache_dir;
  /* A folder of diagnosis rules to use over the built-in ones. errkb_matcher_new runs their tests.
   */
  const char* rules_dir;
  /* How long a call waits for another process's lock before ERRKB_ERROR_BUSY. 0: 30 seconds. */
  unsigned lock_wait_ms;
  /* Non-zero: where the store cannot be read and there is a catalog, a matcher goes by the catalog
   * alone, and is never current. Its reports name the cause as a problem (a verdict, as a warning).
   * Other calls that need the store still fail. Reports also warn of a cache that was damaged or
   * cannot be written. */
  int best_effort;
} errkb_db_options;
#define ERRKB_DB_OPTIONS_INIT {sizeof(errkb_db_options), 0, NULL, NULL, NULL, 0, 0}

/* `path` is the user's store; NULL means $ERRKB_DB, else errkb/store.db in the XDG data folder.
 * The first write creates it. Each call on the handle sees the store as it then is. */
ERRKB_API errkb_status errkb_db_open(const char* path, const errkb_db_options* options,
                                     errkb_db** db, errkb_error** error);
ERRKB_API void errkb_db_close(errkb_db* db);

/* Records, outcomes or learned logs as JSON, a JSON array or JSON Lines; or one summary. With
 * `bytes` NULL, `name` is a file or folder to read; otherwise it is what problems call the bytes.
 * This struct never grows. */
typedef struct errkb_source {
  const char* name;
  const void* bytes;
  size_t length;
} errkb_source;

/* Stores all the records, outcomes and learned logs, or none. An outcome or log that the store has
 * already is not counted again. Gives {"store", "added", "replaced", "outcomes_added",
 * "outcomes_known", "logs_added", "logs_known"}. */
ERRKB_API errkb_status errkb_db_import(errkb_db* db, const errkb_source* sources, size_t count,
                                       char** json, errkb_error** error);

/* Validates the records and runs their examples, storing nothing; with no sources, those of the db,
 * and the rules' tests too. Gives {"records", "examples", "rule_tests", "problems", "warnings"}.
 * Finding problems is success. */
ERRKB_API errkb_status errkb_db_check(const errkb_db* db, const errkb_source* sources, size_t count,
                                      const char* language, char** json, errkb_error** error);

/* The named records, or with no ids all the user's own, as JSON Lines, just as they were written.
 */
ERRKB_API errkb_status errkb_db_export(const errkb_db* db, const char* const* ids, size_t count,
                                       char** json_lines, errkb_error** error);

/* A backup: the user's records, outcomes and learned logs at one moment, as JSON Lines that
 * errkb_db_import takes. */
ERRKB_API errkb_status errkb_db_export_all(const errkb_db* db, char** json_lines,
                                           errkb_error** error);

/* Removes a record from the user's store. A built-in record that it hid is back in use. */
ERRKB_API errkb_status errkb_db_remove(errkb_db* db, const char* id, errkb_error** error);

/* Gives {"records": [{"id", "signature", "domain", "severity", "origin"}]}, in order of id. */
ERRKB_API errkb_status errkb_db_list(const errkb_db* db, const char* language, char** json,
                                     errkb_error** error);

/* One record's advice in one language: the keys of a match that do not depend on a log. */
ERRKB_API errkb_status errkb_db_describe(const errkb_db* db, const char* id, const char* language,
                                         char** json, errkb_error** error);

/* Any text is a valid query. Gives {"records": [{"id", "signature", "score"}]}, best first. A
 * `limit` of 0 means 10. */
ERRKB_API errkb_status errkb_db_search(const errkb_db* db, const char* query, size_t limit,
                                       const char* language, char** json, errkb_error** error);

typedef enum errkb_graph_format {
  ERRKB_GRAPH_JSON = 0,
  ERRKB_GRAPH_TREE = 1,
  ERRKB_GRAPH_DOT = 2,
  ERRKB_GRAPH_MERMAID = 3,
  ERRKB_GRAPH_SVG = 4 /* A file of its own, or a part of a page, whose text colour it takes. */
} errkb_graph_format;

/* What leads to a record and what it leads to, `depth` steps each way (0 means 3), and its
 * look-alikes. */
ERRKB_API errkb_status errkb_db_graph(const errkb_db* db, const char* id, unsigned depth,
                                      errkb_graph_format format, const char* language, char** text,
                                      errkb_error** error);

/* Facts on a component such as "nccl", its timeline and its records. NULL lists the components. */
ERRKB_API errkb_status errkb_db_about(const errkb_db* db, const char* component,
                                      const char* language, char** json, errkb_error** error);

/* A runbook such as "nccl-timeout": its steps, their commands, and what each result means. NULL
 * lists the runbooks. */
ERRKB_API errkb_status errkb_db_runbook(const errkb_db* db, const char* name, const char* language,
                                        char** json, errkb_error** error);

/* Drafts a record from sample lines, and stores nothing. With `id` NULL, one is made up from them.
 */
ERRKB_API errkb_status errkb_record_draft(const void* bytes, size_t length, const char* id,
                                          char** json, errkb_error** error);

/* ---- Outcomes ---- */

/* Stores whether a workaround or dead end cured the error. `environment` is `count` settings such
 * as "torch=2.4.1". Gives the outcome, with its id under "outcome", and the fix's new rate. */
ERRKB_API errkb_status errkb_db_add_outcome(errkb_db* db, const char* id, const char* fix,
                                            int worked, const char* const* environment,
                                            size_t count, char** json, errkb_error** error);

/* The outcome no longer counts, here or in any store that it is later imported into. */
ERRKB_API errkb_status errkb_db_withdraw_outcome(errkb_db* db, const char* outcome,
                                                 errkb_error** error);

/* One record's outcomes, or with `id` NULL all, as JSON Lines that errkb_db_import takes. */
ERRKB_API errkb_status errkb_db_export_outcomes(const errkb_db* db, const char* id,
                                                char** json_lines, errkb_error** error);

/* ---- Matchers ---- */

typedef struct errkb_matcher_options {
  size_t struct_size;
  /* Non-zero runs the built-in rules' tests too, where the built-in catalog is in use. */
  int test_builtin_rules;
} errkb_matcher_options;
#define ERRKB_MATCHER_OPTIONS_INIT {sizeof(errkb_matcher_options), 0}

/* Later changes to the store reach only later matchers. */
ERRKB_API errkb_status errkb_matcher_new(const errkb_db* db, const errkb_matcher_options* options,
                                         errkb_matcher** matcher, errkb_error** error);
/* 0 once any process has written, replaced, created or removed the store since the matcher was
 * made, and for NULL: the time to make a new one. It reads only the store's header, and never waits
 * for a lock. Folders of records and rules are not watched. */
ERRKB_API int errkb_matcher_is_current(const errkb_matcher* matcher);
ERRKB_API void errkb_matcher_free(errkb_matcher* matcher);

/* ---- Hits ---- */

typedef enum errkb_severity {
  ERRKB_SEVERITY_DEFAULT = 0, /* In options only: warnings and errors. */
  ERRKB_SEVERITY_INFO = 1,
  ERRKB_SEVERITY_WARNING = 2,
  ERRKB_SEVERITY_ERROR = 3
} errkb_severity;

/* One line that one record matches. */
typedef struct errkb_hit {
  const char* id;
  errkb_severity severity;
  const char* file; /* NULL for an input without a name. */
  uint64_t line;    /* From 1, counting line feeds in the caller's bytes. 0 in a binary dump. */
  /* Such as "2025-03-06T17:42:19": the last time that the log shows at or before the line. NULL
   * where there is none, and in a match or a diagnosis. */
  const char* time;
  /* The line, decoded and without terminal escapes. Where CRs divide it, the part that matched; of
   * a part over 64 KiB, an excerpt. It may hold other control characters, but no NUL. */
  const char* text;
  size_t span_begin; /* What matched, as byte offsets into `text`... */
  size_t span_end;
  uint64_t byte_offset; /* ...and in the caller's own bytes, or those unpacked from them. */
  uint64_t byte_length;
  size_t capture_count;
} errkb_hit;

/* The pattern's named groups that took part. NULL past the last. */
ERRKB_API const char* errkb_hit_capture_name(const errkb_hit* hit, size_t index);
ERRKB_API const char* errkb_hit_capture_value(const errkb_hit* hit, size_t index);
/* As a line of `errkb scan --format jsonl`. NULL if memory ran out. */
ERRKB_API const char* errkb_hit_json(const errkb_hit* hit);
/* A report with this hit as its one match: the way to keep a hit, or to show its fixes. `hit` is
 * one that the library gave, never a copy of the struct. In the callback, its advice goes by the
 * log up to the hit. */
ERRKB_API errkb_status errkb_hit_explain(const errkb_hit* hit, errkb_report** report,
                                         errkb_error** error);

/* ---- Scanners ---- */

typedef enum errkb_mode {
  /* Pasted text: a record's signature and aliases find it too, source lines that a traceback or
   * compiler quotes are passed over, and similar records are offered where none matches. */
  ERRKB_MODE_MATCH = 0,
  ERRKB_MODE_SCAN = 1, /* Logs: patterns alone. */
  /* All inputs are the evidence of one job, and their names may tell nodes and ranks. The report's
   * JSON is the verdict, and its one match is the root where a record knows it. */
  ERRKB_MODE_DIAGNOSE = 2,
  /* Logs, counted: the fastest scan, as its advice does not go by the rest of the log. The report's
   * JSON is the summary, and its matches are the records found, the most frequent first. */
  ERRKB_MODE_SUMMARY = 3
} errkb_mode;

typedef enum errkb_format {
  ERRKB_FORMAT_JSONL = 0,
  ERRKB_FORMAT_CSV = 1,
  ERRKB_FORMAT_SARIF = 2,
  ERRKB_FORMAT_HTML = 3, /* A whole page. */
  /* A <style>, the same in every fragment, then a <div class="errkb"> without scripts or inline
   * styles. Its colours follow the text around it. */
  ERRKB_FORMAT_HTML_FRAGMENT = 4,
  ERRKB_FORMAT_MARKDOWN = 5,  /* CommonMark without links, images or HTML. */
  ERRKB_FORMAT_HTML_BRIEF = 6 /* A fragment with the cause and first fixes, and the rest folded. */
} errkb_format;

typedef struct errkb_progress {
  uint64_t bytes_read;  /* In this call, as they are on disk. */
  uint64_t bytes_total; /* 0 where it is not known. */
} errkb_progress;

/* Callbacks run on the calling thread, and what they are given is valid during the call. Each
 * returns 0 to go on. Calls on the same scanner from inside one are refused, and it must not free
 * the scanner. */

/* Gets each hit in input order, the best first within a line. */
typedef int (*errkb_hit_callback)(const errkb_hit* hit, void* user_data);
/* Gets the hits as one document, in parts that end between hits. errkb_scanner_finish gives the
 * last, also after a stop. */
typedef int (*errkb_output_callback)(const char* text, size_t length, void* user_data);
/* Called some twenty times a second while paths or a stream are read: the way to cancel. Never by
 * errkb_scanner_feed, which is cancelled by feeding no more. */
typedef int (*errkb_progress_callback)(const errkb_progress* progress, void* user_data);
/* Writes up to `capacity` bytes, and sets `*length` to their number; 0 means the end. */
typedef int (*errkb_read_callback)(void* buffer, size_t capacity, size_t* length, void* stream);

/* A diagnosis refuses `on_hit`, `on_output` and `redact`; all else refuses `since`, `until` and
 * `nodes`; all but a summary refuses `baseline`. Other options are ignored where they have no use.
 */
typedef struct errkb_scanner_options {
  size_t struct_size;
  errkb_mode mode;
  errkb_severity least_severity;
  const char* language;
  /* A name that ICU knows, except EBCDIC, UTF-7, HZ, SCSU and ISO-2022-KR. NULL: UTF-8, UTF-16,
   * UTF-32 or GB18030. */
  const char* encoding;
  errkb_hit_callback on_hit;
  void* user_data;
  /* Settings such as "torch=2.4.1", "os=linux" or "gpu=H100". They outweigh what the log shows. */
  const char* const* environment;
  size_t environment_count;
  const char* const* tried; /* The ids of fixes to leave out. */
  size_t tried_count;
  /* For a diagnosis: the job's extent, in place of what is inferred. Times such as
   * "2025-03-06T17:42:00" as the logs' clocks show them, and a host list such as "gpu[01-04],a7".
   */
  const char* since;
  const char* until;
  const char* nodes;
  /* Shell globs for the files and archive members below a path. Exclusion wins. */
  const char* const* include;
  size_t include_count;
  const char* const* exclude;
  size_t exclude_count;
  errkb_progress_callback on_progress;
  errkb_output_callback on_output;
  errkb_format output_format; /* JSONL, CSV or SARIF. */
  /* For scanning paths; results never depend on it. 0: one for each core, 16 at most. */
  unsigned threads;
  int redact;     /* Non-zero masks passwords, tokens and keys in all that quotes the log. */
  int no_unknown; /* Non-zero spares a summary the grouping of errors that no record knows. */
  const errkb_source* baseline; /* An earlier summary's JSON, for a summary to be compared with. */
} errkb_scanner_options;
/* clang-format off */
#define ERRKB_SCANNER_OPTIONS_INIT                                                            \
  {sizeof(errkb_scanner_options), ERRKB_MODE_MATCH, ERRKB_SEVERITY_DEFAULT, NULL, NULL, NULL, \
   NULL, NULL, 0, NULL, 0, NULL, NULL, NULL, NULL, 0, NULL, 0, NULL, NULL, ERRKB_FORMAT_JSONL, \
   0, 0, 0, NULL}
/* clang-format on */

ERRKB_API errkb_status errkb_scanner_new(const errkb_matcher* matcher,
                                         const errkb_scanner_options* options,
                                         errkb_scanner** scanner, errkb_error** error);
ERRKB_API void errkb_scanner_free(errkb_scanner* scanner);

/* Takes the next bytes, cut anywhere: results never depend on the cuts. Nothing is unpacked.
 * Hits may be held back until more is fed: those of an unfinished line or message, and those of
 * the first lines while the encoding is in doubt. In ERRKB_MODE_MATCH, where a message may be
 * wrapped over lines, those in an input's first 128 KiB also wait for the end of their paragraph:
 * an empty line, or 200 lines. errkb_scanner_peek and errkb_scanner_peek_hits include them.
 * Once a callback has asked to stop, calls that feed return ERRKB_STOPPED until
 * errkb_scanner_finish, whose report is marked as partial. */
ERRKB_API errkb_status errkb_scanner_feed(errkb_scanner* scanner, const void* bytes, size_t length,
                                          errkb_error** error);

/* Ends the current input and starts another, at line 1. `name` (or NULL) is its hits' `file`. */
ERRKB_API errkb_status errkb_scanner_start_input(errkb_scanner* scanner, const char* name,
                                                 errkb_error** error);

/* Scans files, and all below folders, each log as an input of its own. Compressed files and
 * archives are unpacked, and binary files in folders and archives skipped. What cannot be read does
 * not fail the call: it becomes a problem in the report, and the rest is scanned. */
ERRKB_API errkb_status errkb_scanner_feed_paths(errkb_scanner* scanner, const char* const* paths,
                                                size_t count, errkb_error** error);

/* The same for one file that `read` gives, to its end. `name` may be NULL. */
ERRKB_API errkb_status errkb_scanner_feed_stream(errkb_scanner* scanner, const char* name,
                                                 errkb_read_callback read, void* stream,
                                                 errkb_error** error);

/* For a summary with `on_progress`: scans the paths, then all that is added to them, through
 * rotation and truncation, until a callback asks to stop. */
ERRKB_API errkb_status errkb_scanner_follow(errkb_scanner* scanner, const char* const* paths,
                                            size_t count, errkb_error** error);

/* For a summary: adds the JSON of another, from this release or an earlier one, as if its logs had
 * been scanned here. */
ERRKB_API errkb_status errkb_scanner_add_summary(errkb_scanner* scanner,
                                                 const errkb_source* summary, errkb_error** error);

/* The result so far, an unfinished last line included. The scan goes on as if never asked, and no
 * callback is called. */
ERRKB_API errkb_status errkb_scanner_peek(errkb_scanner* scanner, errkb_report** report,
                                          errkb_error** error);

/* For a scanner with `on_hit`: gives this callback the hits that are being held back, as they would
 * be if the input ended here. The scan goes on as if never asked, so `on_hit` gets them later
 * unless more input changes them. */
ERRKB_API errkb_status errkb_scanner_peek_hits(errkb_scanner* scanner, errkb_hit_callback on_hit,
                                               void* user_data, errkb_error** error);

/* Ends the input and gives the result. The scanner is then as new, ready for another log. */
ERRKB_API errkb_status errkb_scanner_finish(errkb_scanner* scanner, errkb_report** report,
                                            errkb_error** error);

/* ---- Labels ---- */

/* Gives each of `count` messages the record that ERRKB_MODE_MATCH would rank first for that message
 * alone. Message i, of any number of lines, is the bytes from offsets[i] up to offsets[i + 1], so
 * there are count + 1 offsets. The report has one match for each record given, in order of first
 * use: its hit is in that first message, and its `count` is of messages. labels[i] becomes an index
 * into those matches, or -1 where no record knows the message.
 * Of the options, `least_severity`, `language`, `encoding`, `environment`, `tried`, `threads` and
 * `on_progress` apply. After a stop or a failure the labels mean nothing, and `report` is NULL. */
ERRKB_API errkb_status errkb_matcher_label(const errkb_matcher* matcher,
                                           const errkb_scanner_options* options, const void* bytes,
                                           const uint64_t* offsets, size_t count, int32_t* labels,
                                           errkb_report** report, errkb_error** error);

/* ---- Parts ---- */

/* A file may be searched in parts, in any order and on any machines, and the parts then added up
 * in order. The hits and the summary are those of errkb_scanner_feed_paths. All scanners involved
 * are in ERRKB_MODE_SUMMARY, and have the same options and records. */

/* Writes up to `capacity` bytes from `offset`, and sets `*length` to their number; 0 means the end.
 * Returns 0, or an errno value: ECANCELED asks to stop, any other becomes the file's problem. */
typedef int (*errkb_read_at_callback)(void* buffer, size_t capacity, uint64_t offset,
                                      size_t* length, void* stream);

/* A file that the caller reads. */
typedef struct errkb_file {
  size_t struct_size;
  const char* name;
  /* The start of `name`, where that is a folder that was asked for: the file is then skipped if it
   * is binary, and `include` and `exclude` apply to it. NULL where the file itself was. */
  const char* folder;
  uint64_t size;    /* Nothing past it is read. 0: not known, so the file is one part. */
  int64_t modified; /* In seconds since 1970. It gives dates their missing year. */
  errkb_read_at_callback read;
  void* stream;
} errkb_file;
#define ERRKB_FILE_INIT {sizeof(errkb_file), NULL, NULL, 0, 0, NULL, NULL}

/* Searches from about byte `begin` to about byte `end`. Any ranges that tile the file will do: the
 * library moves each cut to the end of a message, and gives what cannot be cut, such as an archive,
 * to the part that begins at 0. No hit is announced or counted yet. `part` is opaque text for this
 * version of errkb, which quotes the log unredacted; after a stop it is NULL. */
ERRKB_API errkb_status errkb_scanner_search_part(errkb_scanner* scanner, const errkb_file* file,
                                                 uint64_t begin, uint64_t end, char** part,
                                                 errkb_error** error);

/* Announces and counts what a part holds, with the whole file's lines and times. It must begin at
 * 0, or where the last one ended. A file left unfinished marks the report as partial. */
ERRKB_API errkb_status errkb_scanner_add_part(errkb_scanner* scanner, const char* part,
                                              errkb_error** error);

/* Gives a short part without hits, to add in place of `earlier` and `part` together, so that the
 * next part can be added on another scanner. `earlier` is NULL where `part` begins at 0. */
ERRKB_API errkb_status errkb_part_skip(const char* earlier, const char* part, char** stand_in,
                                       errkb_error** error);

/* ---- Learning ---- */

/* Counts which known errors follow which in these logs, and stores those well above chance as
 * edges. A log that was learned before adds nothing. Of the options, `language`, `encoding`,
 * `include`, `exclude` and `on_progress` apply; after a stop nothing is stored, and `json` is NULL.
 * Gives {"store", "logs", "logs_added", "logs_known", "edges", "problems"}. */
ERRKB_API errkb_status errkb_db_learn(errkb_db* db, const char* const* paths, size_t count,
                                      const errkb_scanner_options* options, char** json,
                                      errkb_error** error);

/* Removes all that was learned. Gives {"logs_forgotten"}. */
ERRKB_API errkb_status errkb_db_forget(errkb_db* db, char** json, errkb_error** error);

/* ---- Reports ---- */

typedef enum errkb_fix_kind {
  ERRKB_FIX_KIND_FIX = 0,
  ERRKB_FIX_KIND_MITIGATION = 1, /* It hides or avoids the fault. */
  ERRKB_FIX_KIND_DIAGNOSTIC = 2  /* It finds out more. */
} errkb_fix_kind;

/* A workaround or a dead end. Text that the record lacks is "". */
typedef struct errkb_fix {
  const char* id;
  const char* action;
  const char* detail; /* A workaround's `how`, a dead end's `why_fails`. */
  const char* condition;
  const char* risk;
  errkb_fix_kind kind; /* Of a workaround. */
  double rate;         /* A workaround's rate of success, a dead end's of failure. */
  uint64_t reports;    /* The outcomes behind the rate. With 0, show it as an estimate. */
  double rate_low;     /* The 90% credible interval. Meaningless without reports. */
  double rate_high;
  int applies; /* 0 where it is not known whether `condition` holds. Those ruled out are absent. */
  const char* how_to_tell;
} errkb_fix;

/* A record found in the input. */
typedef struct errkb_match {
  const errkb_hit* hit; /* Its most telling line. */
  uint64_t count;       /* All its lines. */
  const char* signature;
  const char* root_cause;
  int general; /* Non-zero for a catch-all, which claims no specific cause. */
  size_t workaround_count;
  size_t dead_end_count;
  int outside_versions; /* Non-zero where the record is for other versions than those known. */
} errkb_match;

/* Matches and fixes are ordered best first. An index past the last gives NULL. */
ERRKB_API size_t errkb_report_match_count(const errkb_report* report);
ERRKB_API const errkb_match* errkb_report_match(const errkb_report* report, size_t index);
ERRKB_API const errkb_fix* errkb_match_workaround(const errkb_match* match, size_t index);
ERRKB_API const errkb_fix* errkb_match_dead_end(const errkb_match* match, size_t index);

/* What could not be read: inputs, or with `best_effort` the store. Each message, for people, names
 * the file and the cause. */
ERRKB_API size_t errkb_report_problem_count(const errkb_report* report);
ERRKB_API const char* errkb_report_problem(const errkb_report* report, size_t index);
/* As `--json` of `errkb match`, `diagnose` or `scan --summary`. NULL if memory ran out. */
ERRKB_API const char* errkb_report_json(const errkb_report* report);
ERRKB_API void errkb_report_free(errkb_report* report);

/* What two or more of these diagnoses blame: {"nodes", "gpus", "ports"}, each a list of {"name",
 * "count", "jobs"}, where "jobs" are indexes into `reports`. */
ERRKB_API errkb_status errkb_reports_recurring(const errkb_report* const* reports, size_t count,
                                               char** json, errkb_error** error);

/* ---- Rendering ---- */

/* Shows JSON that the library gave, however long ago: a report's, one of its matches, or that of
 * errkb_db_describe. Each renders as HTML and Markdown; a summary also as JSONL and CSV, with a row
 * for each record and unknown template. Text from logs and records never becomes markup.
 * `language` is that of the headings; the advice stays in the one that the JSON has.
 * Any other JSON is ERRKB_ERROR_ARGUMENT. */
ERRKB_API errkb_status errkb_render(const char* json, errkb_format format, const char* language,
                                    char** text, errkb_error** error);

#ifdef __cplusplus
}
#endif

#endif
