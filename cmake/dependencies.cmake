# scripts/packages.txt names the Debian package for each.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(HYPERSCAN REQUIRED IMPORTED_TARGET libhs)
pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3>=3.36)
pkg_check_modules(ICU REQUIRED IMPORTED_TARGET icu-uc)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash>=0.8)
pkg_check_modules(ARCHIVE REQUIRED IMPORTED_TARGET libarchive)
pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(LZMA REQUIRED IMPORTED_TARGET liblzma)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd>=1.4)
pkg_check_modules(LZ4 REQUIRED IMPORTED_TARGET liblz4)
pkg_check_modules(FMT REQUIRED IMPORTED_TARGET fmt)
find_package(BZip2 REQUIRED)  # Debian has no pkg-config file for it.
find_package(nlohmann_json 3.10 REQUIRED)
find_package(CLI11 2 REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED)  # Beast and Asio, which are headers alone.
find_path(VALIJSON_INCLUDE_DIR valijson/validator.hpp REQUIRED)

# RE2's pkg-config file asks for an older C++ than ours.
set_property(TARGET PkgConfig::RE2 PROPERTY INTERFACE_COMPILE_OPTIONS "")

# What a program that links the static library needs as well.
set(ERRKB_STATIC_LINK_FLAGS
  ${HYPERSCAN_LDFLAGS} ${SQLITE_LDFLAGS} ${ICU_LDFLAGS} ${RE2_LDFLAGS} ${PCRE2_LDFLAGS}
  ${ARCHIVE_LDFLAGS} ${ISAL_LDFLAGS} ${LZMA_LDFLAGS} ${ZSTD_LDFLAGS} ${LZ4_LDFLAGS} -lbz2
  ${XXHASH_LDFLAGS} ${FMT_LDFLAGS} -lstdc++ -lm -pthread)
list(REMOVE_DUPLICATES ERRKB_STATIC_LINK_FLAGS)
