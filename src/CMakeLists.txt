# One target for each folder. Its link line says what the layer may use.
function(errkb_layer name)
  file(GLOB sources CONFIGURE_DEPENDS "${name}/*.cpp")
  add_library(errkb_${name} OBJECT ${sources})
  target_link_libraries(errkb_${name} PUBLIC ${ARGN})
  set(layer_objects ${layer_objects} $<TARGET_OBJECTS:errkb_${name}> PARENT_SCOPE)
endfunction()

errkb_layer(model nlohmann_json::nlohmann_json PkgConfig::FMT PkgConfig::XXHASH)
errkb_layer(text errkb_model PkgConfig::ICU)
errkb_layer(pattern errkb_model PkgConfig::ICU PkgConfig::RE2 PkgConfig::PCRE2 Threads::Threads)
errkb_layer(match errkb_pattern errkb_text PkgConfig::HYPERSCAN)
errkb_layer(kb errkb_model)
errkb_layer(evidence errkb_pattern)
errkb_layer(rank errkb_evidence errkb_kb errkb_pattern)
errkb_layer(diagnose errkb_rank)
errkb_layer(input errkb_model PkgConfig::ARCHIVE PkgConfig::ISAL
  PkgConfig::LZMA PkgConfig::ZSTD PkgConfig::LZ4 BZip2::BZip2)
errkb_layer(intake errkb_input errkb_pattern errkb_text)
errkb_layer(store errkb_text PkgConfig::SQLITE)
errkb_layer(search errkb_kb errkb_pattern errkb_store)
errkb_layer(draft errkb_pattern errkb_text)
errkb_layer(summary errkb_evidence errkb_match)
errkb_layer(render errkb_model)
errkb_layer(engine errkb_diagnose errkb_intake errkb_match errkb_rank errkb_render
  errkb_search errkb_summary)
set_source_files_properties(render/sarif.cpp PROPERTIES
  COMPILE_DEFINITIONS ERRKB_PROJECT_VERSION="${PROJECT_VERSION}")
target_include_directories(errkb_model PUBLIC .)
target_include_directories(errkb_model SYSTEM PUBLIC "${PROJECT_BINARY_DIR}/embedded")
target_include_directories(errkb_intake SYSTEM PRIVATE "${VALIJSON_INCLUDE_DIR}")
target_compile_definitions(errkb_intake PRIVATE VALIJSON_USE_EXCEPTIONS=1)

# Everything below the C API, for the catalog compiler and the tests.
add_library(errkb_core STATIC ${layer_objects})
target_link_libraries(errkb_core INTERFACE errkb_engine)
set_target_properties(errkb_core PROPERTIES LINKER_LANGUAGE CXX)

file(GLOB migrations CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/schema/migrations/*.sql")
errkb_embed_text(migration_files ${migrations})
errkb_embed_text(schema_files "${PROJECT_SOURCE_DIR}/schema/record.schema.json"
  "${PROJECT_SOURCE_DIR}/schema/outcome.schema.json" "${PROJECT_SOURCE_DIR}/schema/rule.schema.json"
  "${PROJECT_SOURCE_DIR}/schema/learned-log.schema.json")
foreach(kind component decoder rule runbook)
  file(GLOB files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kb/${kind}s/*.json")
  errkb_embed_text(${kind}_files ${files})
endforeach()
file(GLOB healthy_logs CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kb/healthy/*.log")
errkb_embed_text(healthy_files ${healthy_logs})
errkb_embed_text(environment_file "${PROJECT_SOURCE_DIR}/kb/environment.json")
errkb_embed_text(glossary_file "${PROJECT_SOURCE_DIR}/kb/glossary.json")
file(GLOB web_files CONFIGURE_DEPENDS render/web/*.css render/web/*.js)
errkb_embed_text(web_files ${web_files})

# What is in the cache is valid only for the code that derived it.
file(GLOB deriving_code CONFIGURE_DEPENDS pattern/* match/filter_database.* match/hyperscan.*
  match/keys.* match/matcher.*
  search/searcher.* store/search_index.* store/tokenizer.* text/words.*)
errkb_digest_files(deriving_code_digest ${deriving_code})
set_source_files_properties(engine/cache.cpp PROPERTIES
  COMPILE_DEFINITIONS ERRKB_DERIVING_CODE_DIGEST="${deriving_code_digest}")

# The built-in catalog. The list of names is a dependency too, so that a deleted record goes.
file(GLOB_RECURSE records CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/signatures/*.json")
set(catalog "${PROJECT_BINARY_DIR}/catalog")
file(GENERATE OUTPUT "${catalog}/records.txt" CONTENT "${records}")
add_executable(compile_catalog catalog/compile_catalog.cpp)
target_link_libraries(compile_catalog PRIVATE errkb_core)
add_custom_command(OUTPUT "${catalog}/store"
  COMMAND compile_catalog "${PROJECT_SOURCE_DIR}/signatures" "${catalog}"
  DEPENDS compile_catalog ${records} "${catalog}/records.txt"
  COMMENT "Compiling the catalog" VERBATIM)
set_source_files_properties(catalog/builtin.cpp PROPERTIES
  OBJECT_DEPENDS "${catalog}/store" COMPILE_DEFINITIONS ERRKB_CATALOG_FOLDER="${catalog}")

errkb_layer(capi errkb_engine errkb_draft)
target_sources(errkb_capi PRIVATE catalog/builtin.cpp)
target_include_directories(errkb_capi PUBLIC "${PROJECT_SOURCE_DIR}/include")

add_library(errkb SHARED ${layer_objects})
add_library(errkb_static STATIC ${layer_objects})
add_library(errkb::errkb ALIAS errkb)
add_library(errkb::errkb_static ALIAS errkb_static)
set_target_properties(errkb errkb_static PROPERTIES OUTPUT_NAME errkb LINKER_LANGUAGE CXX
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}" ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
foreach(library errkb errkb_static)
  target_include_directories(${library} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()
target_link_libraries(errkb_static INTERFACE ${ERRKB_STATIC_LINK_FLAGS})
target_link_libraries(errkb PRIVATE ${ERRKB_STATIC_LINK_FLAGS})
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/capi/exports.map")
target_link_options(errkb PRIVATE "LINKER:--version-script=${exports}" LINKER:--as-needed)
set_target_properties(errkb PROPERTIES LINK_DEPENDS "${exports}"
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

# The HTTP service, a client of errkb.h.
file(GLOB service_files CONFIGURE_DEPENDS http/openapi.json http/web/*)
errkb_embed_text(service_files ${service_files})
file(GLOB output_schemas CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/schema/output/*.json")
errkb_embed_text(output_schema_files ${output_schemas} "${PROJECT_SOURCE_DIR}/schema/record.schema.json")
file(GLOB http_sources CONFIGURE_DEPENDS http/*.cpp)
add_library(errkb_http OBJECT ${http_sources})
target_include_directories(errkb_http PRIVATE . "${PROJECT_SOURCE_DIR}/include")
target_include_directories(errkb_http SYSTEM PRIVATE "${PROJECT_BINARY_DIR}/embedded")
target_link_libraries(errkb_http PRIVATE
  Boost::headers nlohmann_json::nlohmann_json PkgConfig::FMT Threads::Threads)

# The language server, another.
file(GLOB lsp_sources CONFIGURE_DEPENDS lsp/*.cpp)
add_library(errkb_lsp OBJECT ${lsp_sources})
target_include_directories(errkb_lsp PRIVATE . "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(errkb_lsp PRIVATE nlohmann_json::nlohmann_json PkgConfig::FMT PkgConfig::ICU)

# The commands, for the program and for the writer of its man page.
file(GLOB completion_files CONFIGURE_DEPENDS cli/completion/*)
errkb_embed_text(completion_files ${completion_files})
file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER cli_sources EXCLUDE REGEX "/main\\.cpp$")
add_library(errkb_commands OBJECT ${cli_sources})
target_include_directories(errkb_commands PUBLIC . "${PROJECT_SOURCE_DIR}/include")
target_include_directories(errkb_commands SYSTEM PRIVATE "${PROJECT_BINARY_DIR}/embedded")
target_link_libraries(errkb_commands PUBLIC
  CLI11::CLI11 nlohmann_json::nlohmann_json PkgConfig::FMT PkgConfig::ICU)

add_executable(write_man_page EXCLUDE_FROM_ALL man/write_man_page.cpp)
target_link_libraries(write_man_page PRIVATE errkb_commands errkb_http errkb_lsp errkb_static)

# Linked statically, so that the one file works wherever it is copied.
add_executable(errkb_cli cli/main.cpp)
target_link_libraries(errkb_cli PRIVATE errkb_commands errkb_http errkb_lsp errkb_static)
set_target_properties(errkb_cli PROPERTIES OUTPUT_NAME errkb RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# Each has a large library of headers to itself, or changes with every record.
set_source_files_properties(cli/arguments.cpp http/server.cpp catalog/builtin.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(errkb_launcher launcher/main.c)
target_include_directories(errkb_launcher PRIVATE "${PROJECT_SOURCE_DIR}/include")
set_target_properties(errkb_launcher PROPERTIES OUTPUT_NAME errkb
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/launcher")
