<abi-corpus version='2.1'>
  <elf-function-symbols>
    <elf-symbol name='errkb_db_about' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_db_add_outcome' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_db_check' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_db_close' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_db_describe' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_db_export' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_db_export_all' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_db_export_outcomes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_db_forget' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_db_graph' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_db_import' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_db_learn' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_db_list' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_db_open' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_db_remove' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_db_runbook' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_db_search' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_db_withdraw_outcome' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_error_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_error_json' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_error_message' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_hit_capture_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_hit_capture_value' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_hit_explain' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_hit_json' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_match_dead_end' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_match_workaround' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_matcher_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_matcher_is_current' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_matcher_label' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_matcher_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_part_skip' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_record_draft' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_render' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_report_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_report_json' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_report_match' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_report_match_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_report_problem' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_report_problem_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_reports_recurring' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_scanner_add_part' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_scanner_add_summary' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_scanner_feed' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_scanner_feed_paths' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_scanner_feed_stream' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_scanner_finish' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_scanner_follow' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_scanner_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_scanner_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_scanner_peek' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_scanner_peek_hits' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_scanner_search_part' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_scanner_start_input' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_string_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='errkb_version' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='errkb.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='type-id-1'/>
    <type-decl name='double' size-in-bits='64' id='type-id-2'/>
    <enum-decl name='errkb_fix_kind' id='type-id-3'>
      <underlying-type type-id='type-id-4'/>
      <enumerator name='ERRKB_FIX_KIND_FIX' value='0'/>
      <enumerator name='ERRKB_FIX_KIND_MITIGATION' value='1'/>
      <enumerator name='ERRKB_FIX_KIND_DIAGNOSTIC' value='2'/>
    </enum-decl>
    <enum-decl name='errkb_format' id='type-id-5'>
      <underlying-type type-id='type-id-4'/>
      <enumerator name='ERRKB_FORMAT_JSONL' value='0'/>
      <enumerator name='ERRKB_FORMAT_CSV' value='1'/>
      <enumerator name='ERRKB_FORMAT_SARIF' value='2'/>
      <enumerator name='ERRKB_FORMAT_HTML' value='3'/>
      <enumerator name='ERRKB_FORMAT_HTML_FRAGMENT' value='4'/>
      <enumerator name='ERRKB_FORMAT_MARKDOWN' value='5'/>
      <enumerator name='ERRKB_FORMAT_HTML_BRIEF' value='6'/>
    </enum-decl>
    <enum-decl name='errkb_graph_format' id='type-id-6'>
      <underlying-type type-id='type-id-4'/>
      <enumerator name='ERRKB_GRAPH_JSON' value='0'/>
      <enumerator name='ERRKB_GRAPH_TREE' value='1'/>
      <enumerator name='ERRKB_GRAPH_DOT' value='2'/>
      <enumerator name='ERRKB_GRAPH_MERMAID' value='3'/>
      <enumerator name='ERRKB_GRAPH_SVG' value='4'/>
    </enum-decl>
    <enum-decl name='errkb_mode' id='type-id-7'>
      <underlying-type type-id='type-id-4'/>
      <enumerator name='ERRKB_MODE_MATCH' value='0'/>
      <enumerator name='ERRKB_MODE_SCAN' value='1'/>
      <enumerator name='ERRKB_MODE_DIAGNOSE' value='2'/>
      <enumerator name='ERRKB_MODE_SUMMARY' value='3'/>
    </enum-decl>
    <enum-decl name='errkb_severity' id='type-id-8'>
      <underlying-type type-id='type-id-4'/>
      <enumerator name='ERRKB_SEVERITY_DEFAULT' value='0'/>
      <enumerator name='ERRKB_SEVERITY_INFO' value='1'/>
      <enumerator name='ERRKB_SEVERITY_WARNING' value='2'/>
      <enumerator name='ERRKB_SEVERITY_ERROR' value='3'/>
    </enum-decl>
    <enum-decl name='errkb_status' id='type-id-9'>
      <underlying-type type-id='type-id-4'/>
      <enumerator name='ERRKB_OK' value='0'/>
      <enumerator name='ERRKB_STOPPED' value='1'/>
      <enumerator name='ERRKB_ERROR_ARGUMENT' value='2'/>
      <enumerator name='ERRKB_ERROR_NOT_FOUND' value='3'/>
      <enumerator name='ERRKB_ERROR_IO' value='4'/>
      <enumerator name='ERRKB_ERROR_RECORD' value='5'/>
      <enumerator name='ERRKB_ERROR_STORE' value='6'/>
      <enumerator name='ERRKB_ERROR_BUSY' value='7'/>
      <enumerator name='ERRKB_ERROR_MEMORY' value='8'/>
      <enumerator name='ERRKB_ERROR_INTERNAL' value='9'/>
    </enum-decl>
    <type-decl name='int' size-in-bits='32' id='type-id-10'/>
    <type-decl name='long int' size-in-bits='64' id='type-id-11'/>
    <class-decl name='errkb_db_options' size-in-bits='384' is-struct='yes' visibility='default' id='type-id-12'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='no_builtin' type-id='type-id-10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='catalog_dir' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='cache_dir' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='rules_dir' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='lock_wait_ms' type-id='type-id-15' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='best_effort' type-id='type-id-10' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='errkb_file' size-in-bits='448' is-struct='yes' visibility='default' id='type-id-16'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='folder' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='size' type-id='type-id-17' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='modified' type-id='type-id-18' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='read' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='stream' type-id='type-id-20' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='errkb_fix' size-in-bits='768' is-struct='yes' visibility='default' id='type-id-21'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='id' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='action' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='detail' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='condition' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='risk' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='kind' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='rate' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='reports' type-id='type-id-17' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='rate_low' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='rate_high' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='applies' type-id='type-id-10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='how_to_tell' type-id='type-id-14' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='errkb_hit' size-in-bits='704' is-struct='yes' visibility='default' id='type-id-23'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='id' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='severity' type-id='type-id-24' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='file' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='line' type-id='type-id-17' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='time' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='text' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='span_begin' type-id='type-id-13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='span_end' type-id='type-id-13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='byte_offset' type-id='type-id-17' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='byte_length' type-id='type-id-17' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='capture_count' type-id='type-id-13' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='errkb_match' size-in-bits='512' is-struct='yes' visibility='default' id='type-id-25'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='hit' type-id='type-id-26' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='type-id-17' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='signature' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='root_cause' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='general' type-id='type-id-10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='workaround_count' type-id='type-id-13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='dead_end_count' type-id='type-id-13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='outside_versions' type-id='type-id-10' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='errkb_matcher_options' size-in-bits='128' is-struct='yes' visibility='default' id='type-id-27'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='test_builtin_rules' type-id='type-id-10' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='errkb_progress' size-in-bits='128' is-struct='yes' visibility='default' id='type-id-28'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='bytes_read' type-id='type-id-17' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='bytes_total' type-id='type-id-17' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='errkb_scanner_options' size-in-bits='1408' is-struct='yes' visibility='default' id='type-id-29'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='mode' type-id='type-id-30' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='least_severity' type-id='type-id-24' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='language' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='encoding' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='on_hit' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='user_data' type-id='type-id-20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='environment' type-id='type-id-32' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='environment_count' type-id='type-id-13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='tried' type-id='type-id-32' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='tried_count' type-id='type-id-13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='since' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='until' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='nodes' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='include' type-id='type-id-32' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='include_count' type-id='type-id-13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='exclude' type-id='type-id-32' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='exclude_count' type-id='type-id-13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='on_progress' type-id='type-id-33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='on_output' type-id='type-id-34' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='output_format' type-id='type-id-35' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1248'>
        <var-decl name='threads' type-id='type-id-15' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='redact' type-id='type-id-10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1312'>
        <var-decl name='no_unknown' type-id='type-id-10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='baseline' type-id='type-id-36' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='errkb_source' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-37'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='type-id-14' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='bytes' type-id='type-id-20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='length' type-id='type-id-13' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int32_t' type-id='type-id-10' id='type-id-38'/>
    <typedef-decl name='__int64_t' type-id='type-id-11' id='type-id-39'/>
    <typedef-decl name='__uint64_t' type-id='type-id-40' id='type-id-41'/>
    <typedef-decl name='errkb_db' type-id='type-id-42' id='type-id-43'/>
    <typedef-decl name='errkb_db_options' type-id='type-id-12' id='type-id-44'/>
    <typedef-decl name='errkb_error' type-id='type-id-45' id='type-id-46'/>
    <typedef-decl name='errkb_file' type-id='type-id-16' id='type-id-47'/>
    <typedef-decl name='errkb_fix' type-id='type-id-21' id='type-id-48'/>
    <typedef-decl name='errkb_fix_kind' type-id='type-id-3' id='type-id-22'/>
    <typedef-decl name='errkb_format' type-id='type-id-5' id='type-id-35'/>
    <typedef-decl name='errkb_graph_format' type-id='type-id-6' id='type-id-49'/>
    <typedef-decl name='errkb_hit' type-id='type-id-23' id='type-id-50'/>
    <typedef-decl name='errkb_hit_callback' type-id='type-id-51' id='type-id-31'/>
    <typedef-decl name='errkb_match' type-id='type-id-25' id='type-id-52'/>
    <typedef-decl name='errkb_matcher' type-id='type-id-53' id='type-id-54'/>
    <typedef-decl name='errkb_matcher_options' type-id='type-id-27' id='type-id-55'/>
    <typedef-decl name='errkb_mode' type-id='type-id-7' id='type-id-30'/>
    <typedef-decl name='errkb_output_callback' type-id='type-id-56' id='type-id-34'/>
    <typedef-decl name='errkb_progress' type-id='type-id-28' id='type-id-57'/>
    <typedef-decl name='errkb_progress_callback' type-id='type-id-58' id='type-id-33'/>
    <typedef-decl name='errkb_read_at_callback' type-id='type-id-59' id='type-id-19'/>
    <typedef-decl name='errkb_read_callback' type-id='type-id-60' id='type-id-61'/>
    <typedef-decl name='errkb_report' type-id='type-id-62' id='type-id-63'/>
    <typedef-decl name='errkb_scanner' type-id='type-id-64' id='type-id-65'/>
    <typedef-decl name='errkb_scanner_options' type-id='type-id-29' id='type-id-66'/>
    <typedef-decl name='errkb_severity' type-id='type-id-8' id='type-id-24'/>
    <typedef-decl name='errkb_source' type-id='type-id-37' id='type-id-67'/>
    <typedef-decl name='errkb_status' type-id='type-id-9' id='type-id-68'/>
    <typedef-decl name='int32_t' type-id='type-id-38' id='type-id-69'/>
    <typedef-decl name='int64_t' type-id='type-id-39' id='type-id-18'/>
    <typedef-decl name='size_t' type-id='type-id-40' id='type-id-13'/>
    <typedef-decl name='uint64_t' type-id='type-id-41' id='type-id-17'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='type-id-4'/>
    <type-decl name='unsigned int' size-in-bits='32' id='type-id-15'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='type-id-40'/>
    <pointer-type-def type-id='type-id-1' size-in-bits='64' id='type-id-70'/>
    <pointer-type-def type-id='type-id-70' size-in-bits='64' id='type-id-71'/>
    <qualified-type-def type-id='type-id-1' const='yes' id='type-id-72'/>
    <pointer-type-def type-id='type-id-72' size-in-bits='64' id='type-id-14'/>
    <qualified-type-def type-id='type-id-14' const='yes' id='type-id-73'/>
    <pointer-type-def type-id='type-id-73' size-in-bits='64' id='type-id-32'/>
    <qualified-type-def type-id='type-id-43' const='yes' id='type-id-74'/>
    <pointer-type-def type-id='type-id-74' size-in-bits='64' id='type-id-75'/>
    <qualified-type-def type-id='type-id-44' const='yes' id='type-id-76'/>
    <pointer-type-def type-id='type-id-76' size-in-bits='64' id='type-id-77'/>
    <qualified-type-def type-id='type-id-46' const='yes' id='type-id-78'/>
    <pointer-type-def type-id='type-id-78' size-in-bits='64' id='type-id-79'/>
    <qualified-type-def type-id='type-id-47' const='yes' id='type-id-80'/>
    <pointer-type-def type-id='type-id-80' size-in-bits='64' id='type-id-81'/>
    <qualified-type-def type-id='type-id-48' const='yes' id='type-id-82'/>
    <pointer-type-def type-id='type-id-82' size-in-bits='64' id='type-id-83'/>
    <qualified-type-def type-id='type-id-50' const='yes' id='type-id-84'/>
    <pointer-type-def type-id='type-id-84' size-in-bits='64' id='type-id-26'/>
    <qualified-type-def type-id='type-id-52' const='yes' id='type-id-85'/>
    <pointer-type-def type-id='type-id-85' size-in-bits='64' id='type-id-86'/>
    <qualified-type-def type-id='type-id-54' const='yes' id='type-id-87'/>
    <pointer-type-def type-id='type-id-87' size-in-bits='64' id='type-id-88'/>
    <qualified-type-def type-id='type-id-55' const='yes' id='type-id-89'/>
    <pointer-type-def type-id='type-id-89' size-in-bits='64' id='type-id-90'/>
    <qualified-type-def type-id='type-id-57' const='yes' id='type-id-91'/>
    <pointer-type-def type-id='type-id-91' size-in-bits='64' id='type-id-92'/>
    <qualified-type-def type-id='type-id-63' const='yes' id='type-id-93'/>
    <pointer-type-def type-id='type-id-93' size-in-bits='64' id='type-id-94'/>
    <qualified-type-def type-id='type-id-94' const='yes' id='type-id-95'/>
    <pointer-type-def type-id='type-id-95' size-in-bits='64' id='type-id-96'/>
    <qualified-type-def type-id='type-id-66' const='yes' id='type-id-97'/>
    <pointer-type-def type-id='type-id-97' size-in-bits='64' id='type-id-98'/>
    <qualified-type-def type-id='type-id-67' const='yes' id='type-id-99'/>
    <pointer-type-def type-id='type-id-99' size-in-bits='64' id='type-id-36'/>
    <qualified-type-def type-id='type-id-17' const='yes' id='type-id-100'/>
    <pointer-type-def type-id='type-id-100' size-in-bits='64' id='type-id-101'/>
    <pointer-type-def type-id='type-id-43' size-in-bits='64' id='type-id-102'/>
    <pointer-type-def type-id='type-id-102' size-in-bits='64' id='type-id-103'/>
    <pointer-type-def type-id='type-id-46' size-in-bits='64' id='type-id-104'/>
    <pointer-type-def type-id='type-id-104' size-in-bits='64' id='type-id-105'/>
    <pointer-type-def type-id='type-id-54' size-in-bits='64' id='type-id-106'/>
    <pointer-type-def type-id='type-id-106' size-in-bits='64' id='type-id-107'/>
    <pointer-type-def type-id='type-id-63' size-in-bits='64' id='type-id-108'/>
    <pointer-type-def type-id='type-id-108' size-in-bits='64' id='type-id-109'/>
    <pointer-type-def type-id='type-id-65' size-in-bits='64' id='type-id-110'/>
    <pointer-type-def type-id='type-id-110' size-in-bits='64' id='type-id-111'/>
    <pointer-type-def type-id='type-id-112' size-in-bits='64' id='type-id-56'/>
    <pointer-type-def type-id='type-id-113' size-in-bits='64' id='type-id-51'/>
    <pointer-type-def type-id='type-id-114' size-in-bits='64' id='type-id-58'/>
    <pointer-type-def type-id='type-id-115' size-in-bits='64' id='type-id-60'/>
    <pointer-type-def type-id='type-id-116' size-in-bits='64' id='type-id-59'/>
    <pointer-type-def type-id='type-id-69' size-in-bits='64' id='type-id-117'/>
    <pointer-type-def type-id='type-id-13' size-in-bits='64' id='type-id-118'/>
    <pointer-type-def type-id='type-id-119' size-in-bits='64' id='type-id-20'/>
    <class-decl name='errkb_db' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-42'/>
    <class-decl name='errkb_error' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-45'/>
    <class-decl name='errkb_matcher' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-53'/>
    <class-decl name='errkb_report' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-62'/>
    <class-decl name='errkb_scanner' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-64'/>
    <type-decl name='void' id='type-id-119'/>
    <function-decl name='errkb_version' mangled-name='errkb_version' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_version'>
      <return type-id='type-id-14'/>
    </function-decl>
    <function-decl name='errkb_string_free' mangled-name='errkb_string_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_string_free'>
      <parameter type-id='type-id-70' name='string'/>
      <return type-id='type-id-119'/>
    </function-decl>
    <function-decl name='errkb_error_message' mangled-name='errkb_error_message' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_error_message'>
      <parameter type-id='type-id-79' name='error'/>
      <parameter type-id='type-id-14' name='language'/>
      <return type-id='type-id-14'/>
    </function-decl>
    <function-decl name='errkb_error_json' mangled-name='errkb_error_json' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_error_json'>
      <parameter type-id='type-id-79' name='error'/>
      <parameter type-id='type-id-14' name='language'/>
      <return type-id='type-id-14'/>
    </function-decl>
    <function-decl name='errkb_error_free' mangled-name='errkb_error_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_error_free'>
      <parameter type-id='type-id-104' name='error'/>
      <return type-id='type-id-119'/>
    </function-decl>
    <function-decl name='errkb_db_open' mangled-name='errkb_db_open' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_db_open'>
      <parameter type-id='type-id-14' name='path'/>
      <parameter type-id='type-id-77' name='options'/>
      <parameter type-id='type-id-103' name='db'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='errkb_db_close' mangled-name='errkb_db_close' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_db_close'>
      <parameter type-id='type-id-102' name='db'/>
      <return type-id='type-id-119'/>
    </function-decl>
    <function-decl name='errkb_db_import' mangled-name='errkb_db_import' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_db_import'>
      <parameter type-id='type-id-102' name='db'/>
      <parameter type-id='type-id-36' name='sources'/>
      <parameter type-id='type-id-13' name='count'/>
      <parameter type-id='type-id-71' name='json'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='errkb_db_check' mangled-name='errkb_db_check' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_db_check'>
      <parameter type-id='type-id-75' name='db'/>
      <parameter type-id='type-id-36' name='sources'/>
      <parameter type-id='type-id-13' name='count'/>
      <parameter type-id='type-id-14' name='language'/>
      <parameter type-id='type-id-71' name='json'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='errkb_db_export' mangled-name='errkb_db_export' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_db_export'>
      <parameter type-id='type-id-75' name='db'/>
      <parameter type-id='type-id-32' name='ids'/>
      <parameter type-id='type-id-13' name='count'/>
      <parameter type-id='type-id-71' name='json_lines'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='errkb_db_export_all' mangled-name='errkb_db_export_all' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_db_export_all'>
      <parameter type-id='type-id-75' name='db'/>
      <parameter type-id='type-id-71' name='json_lines'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='errkb_db_remove' mangled-name='errkb_db_remove' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_db_remove'>
      <parameter type-id='type-id-102' name='db'/>
      <parameter type-id='type-id-14' name='id'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='errkb_db_list' mangled-name='errkb_db_list' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_db_list'>
      <parameter type-id='type-id-75' name='db'/>
      <parameter type-id='type-id-14' name='language'/>
      <parameter type-id='type-id-71' name='json'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='errkb_db_describe' mangled-name='errkb_db_describe' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_db_describe'>
      <parameter type-id='type-id-75' name='db'/>
      <parameter type-id='type-id-14' name='id'/>
      <parameter type-id='type-id-14' name='language'/>
      <parameter type-id='type-id-71' name='json'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='errkb_db_search' mangled-name='errkb_db_search' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_db_search'>
      <parameter type-id='type-id-75' name='db'/>
      <parameter type-id='type-id-14' name='query'/>
      <parameter type-id='type-id-13' name='limit'/>
      <parameter type-id='type-id-14' name='language'/>
      <parameter type-id='type-id-71' name='json'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='errkb_db_graph' mangled-name='errkb_db_graph' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_db_graph'>
      <parameter type-id='type-id-75' name='db'/>
      <parameter type-id='type-id-14' name='id'/>
      <parameter type-id='type-id-15' name='depth'/>
      <parameter type-id='type-id-49' name='format'/>
      <parameter type-id='type-id-14' name='language'/>
      <parameter type-id='type-id-71' name='text'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='errkb_db_about' mangled-name='errkb_db_about' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_db_about'>
      <parameter type-id='type-id-75' name='db'/>
      <parameter type-id='type-id-14' name='component'/>
      <parameter type-id='type-id-14' name='language'/>
      <parameter type-id='type-id-71' name='json'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='errkb_db_runbook' mangled-name='errkb_db_runbook' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_db_runbook'>
      <parameter type-id='type-id-75' name='db'/>
      <parameter type-id='type-id-14' name='name'/>
      <parameter type-id='type-id-14' name='language'/>
      <parameter type-id='type-id-71' name='json'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='errkb_record_draft' mangled-name='errkb_record_draft' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_record_draft'>
      <parameter type-id='type-id-20' name='bytes'/>
      <parameter type-id='type-id-13' name='length'/>
      <parameter type-id='type-id-14' name='id'/>
      <parameter type-id='type-id-71' name='json'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='errkb_db_add_outcome' mangled-name='errkb_db_add_outcome' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_db_add_outcome'>
      <parameter type-id='type-id-102' name='db'/>
      <parameter type-id='type-id-14' name='id'/>
      <parameter type-id='type-id-14' name='fix'/>
      <parameter type-id='type-id-10' name='worked'/>
      <parameter type-id='type-id-32' name='environment'/>
      <parameter type-id='type-id-13' name='count'/>
      <parameter type-id='type-id-71' name='json'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='errkb_db_withdraw_outcome' mangled-name='errkb_db_withdraw_outcome' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_db_withdraw_outcome'>
      <parameter type-id='type-id-102' name='db'/>
      <parameter type-id='type-id-14' name='outcome'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='errkb_db_export_outcomes' mangled-name='errkb_db_export_outcomes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_db_export_outcomes'>
      <parameter type-id='type-id-75' name='db'/>
      <parameter type-id='type-id-14' name='id'/>
      <parameter type-id='type-id-71' name='json_lines'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='errkb_matcher_new' mangled-name='errkb_matcher_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_matcher_new'>
      <parameter type-id='type-id-75' name='db'/>
      <parameter type-id='type-id-90' name='options'/>
      <parameter type-id='type-id-107' name='matcher'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='errkb_matcher_is_current' mangled-name='errkb_matcher_is_current' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_matcher_is_current'>
      <parameter type-id='type-id-88' name='matcher'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='errkb_matcher_free' mangled-name='errkb_matcher_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_matcher_free'>
      <parameter type-id='type-id-106' name='matcher'/>
      <return type-id='type-id-119'/>
    </function-decl>
    <function-decl name='errkb_hit_capture_name' mangled-name='errkb_hit_capture_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_hit_capture_name'>
      <parameter type-id='type-id-26' name='hit'/>
      <parameter type-id='type-id-13' name='index'/>
      <return type-id='type-id-14'/>
    </function-decl>
    <function-decl name='errkb_hit_capture_value' mangled-name='errkb_hit_capture_value' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_hit_capture_value'>
      <parameter type-id='type-id-26' name='hit'/>
      <parameter type-id='type-id-13' name='index'/>
      <return type-id='type-id-14'/>
    </function-decl>
    <function-decl name='errkb_hit_json' mangled-name='errkb_hit_json' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_hit_json'>
      <parameter type-id='type-id-26' name='hit'/>
      <return type-id='type-id-14'/>
    </function-decl>
    <function-decl name='errkb_hit_explain' mangled-name='errkb_hit_explain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_hit_explain'>
      <parameter type-id='type-id-26' name='hit'/>
      <parameter type-id='type-id-109' name='report'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='errkb_scanner_new' mangled-name='errkb_scanner_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_scanner_new'>
      <parameter type-id='type-id-88' name='matcher'/>
      <parameter type-id='type-id-98' name='options'/>
      <parameter type-id='type-id-111' name='scanner'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='errkb_scanner_free' mangled-name='errkb_scanner_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_scanner_free'>
      <parameter type-id='type-id-110' name='scanner'/>
      <return type-id='type-id-119'/>
    </function-decl>
    <function-decl name='errkb_scanner_feed' mangled-name='errkb_scanner_feed' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_scanner_feed'>
      <parameter type-id='type-id-110' name='scanner'/>
      <parameter type-id='type-id-20' name='bytes'/>
      <parameter type-id='type-id-13' name='length'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='errkb_scanner_start_input' mangled-name='errkb_scanner_start_input' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_scanner_start_input'>
      <parameter type-id='type-id-110' name='scanner'/>
      <parameter type-id='type-id-14' name='name'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='errkb_scanner_feed_paths' mangled-name='errkb_scanner_feed_paths' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_scanner_feed_paths'>
      <parameter type-id='type-id-110' name='scanner'/>
      <parameter type-id='type-id-32' name='paths'/>
      <parameter type-id='type-id-13' name='count'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='errkb_scanner_feed_stream' mangled-name='errkb_scanner_feed_stream' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_scanner_feed_stream'>
      <parameter type-id='type-id-110' name='scanner'/>
      <parameter type-id='type-id-14' name='name'/>
      <parameter type-id='type-id-61' name='read'/>
      <parameter type-id='type-id-20' name='stream'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='errkb_scanner_follow' mangled-name='errkb_scanner_follow' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_scanner_follow'>
      <parameter type-id='type-id-110' name='scanner'/>
      <parameter type-id='type-id-32' name='paths'/>
      <parameter type-id='type-id-13' name='count'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='errkb_scanner_add_summary' mangled-name='errkb_scanner_add_summary' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_scanner_add_summary'>
      <parameter type-id='type-id-110' name='scanner'/>
      <parameter type-id='type-id-36' name='summary'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='errkb_scanner_peek' mangled-name='errkb_scanner_peek' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_scanner_peek'>
      <parameter type-id='type-id-110' name='scanner'/>
      <parameter type-id='type-id-109' name='report'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='errkb_scanner_peek_hits' mangled-name='errkb_scanner_peek_hits' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_scanner_peek_hits'>
      <parameter type-id='type-id-110' name='scanner'/>
      <parameter type-id='type-id-31' name='on_hit'/>
      <parameter type-id='type-id-20' name='user_data'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='errkb_scanner_finish' mangled-name='errkb_scanner_finish' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_scanner_finish'>
      <parameter type-id='type-id-110' name='scanner'/>
      <parameter type-id='type-id-109' name='report'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='errkb_matcher_label' mangled-name='errkb_matcher_label' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_matcher_label'>
      <parameter type-id='type-id-88' name='matcher'/>
      <parameter type-id='type-id-98' name='options'/>
      <parameter type-id='type-id-20' name='bytes'/>
      <parameter type-id='type-id-101' name='offsets'/>
      <parameter type-id='type-id-13' name='count'/>
      <parameter type-id='type-id-117' name='labels'/>
      <parameter type-id='type-id-109' name='report'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='errkb_scanner_search_part' mangled-name='errkb_scanner_search_part' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_scanner_search_part'>
      <parameter type-id='type-id-110' name='scanner'/>
      <parameter type-id='type-id-81' name='file'/>
      <parameter type-id='type-id-17' name='begin'/>
      <parameter type-id='type-id-17' name='end'/>
      <parameter type-id='type-id-71' name='part'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='errkb_scanner_add_part' mangled-name='errkb_scanner_add_part' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_scanner_add_part'>
      <parameter type-id='type-id-110' name='scanner'/>
      <parameter type-id='type-id-14' name='part'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='errkb_part_skip' mangled-name='errkb_part_skip' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_part_skip'>
      <parameter type-id='type-id-14' name='earlier'/>
      <parameter type-id='type-id-14' name='part'/>
      <parameter type-id='type-id-71' name='stand_in'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='errkb_db_learn' mangled-name='errkb_db_learn' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_db_learn'>
      <parameter type-id='type-id-102' name='db'/>
      <parameter type-id='type-id-32' name='paths'/>
      <parameter type-id='type-id-13' name='count'/>
      <parameter type-id='type-id-98' name='options'/>
      <parameter type-id='type-id-71' name='json'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='errkb_db_forget' mangled-name='errkb_db_forget' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_db_forget'>
      <parameter type-id='type-id-102' name='db'/>
      <parameter type-id='type-id-71' name='json'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='errkb_report_match_count' mangled-name='errkb_report_match_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_report_match_count'>
      <parameter type-id='type-id-94' name='report'/>
      <return type-id='type-id-13'/>
    </function-decl>
    <function-decl name='errkb_report_match' mangled-name='errkb_report_match' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_report_match'>
      <parameter type-id='type-id-94' name='report'/>
      <parameter type-id='type-id-13' name='index'/>
      <return type-id='type-id-86'/>
    </function-decl>
    <function-decl name='errkb_match_workaround' mangled-name='errkb_match_workaround' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_match_workaround'>
      <parameter type-id='type-id-86' name='match'/>
      <parameter type-id='type-id-13' name='index'/>
      <return type-id='type-id-83'/>
    </function-decl>
    <function-decl name='errkb_match_dead_end' mangled-name='errkb_match_dead_end' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_match_dead_end'>
      <parameter type-id='type-id-86' name='match'/>
      <parameter type-id='type-id-13' name='index'/>
      <return type-id='type-id-83'/>
    </function-decl>
    <function-decl name='errkb_report_problem_count' mangled-name='errkb_report_problem_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_report_problem_count'>
      <parameter type-id='type-id-94' name='report'/>
      <return type-id='type-id-13'/>
    </function-decl>
    <function-decl name='errkb_report_problem' mangled-name='errkb_report_problem' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_report_problem'>
      <parameter type-id='type-id-94' name='report'/>
      <parameter type-id='type-id-13' name='index'/>
      <return type-id='type-id-14'/>
    </function-decl>
    <function-decl name='errkb_report_json' mangled-name='errkb_report_json' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_report_json'>
      <parameter type-id='type-id-94' name='report'/>
      <return type-id='type-id-14'/>
    </function-decl>
    <function-decl name='errkb_report_free' mangled-name='errkb_report_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_report_free'>
      <parameter type-id='type-id-108' name='report'/>
      <return type-id='type-id-119'/>
    </function-decl>
    <function-decl name='errkb_reports_recurring' mangled-name='errkb_reports_recurring' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_reports_recurring'>
      <parameter type-id='type-id-96' name='reports'/>
      <parameter type-id='type-id-13' name='count'/>
      <parameter type-id='type-id-71' name='json'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-decl name='errkb_render' mangled-name='errkb_render' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='errkb_render'>
      <parameter type-id='type-id-14' name='json'/>
      <parameter type-id='type-id-35' name='format'/>
      <parameter type-id='type-id-14' name='language'/>
      <parameter type-id='type-id-71' name='text'/>
      <parameter type-id='type-id-105' name='error'/>
      <return type-id='type-id-68'/>
    </function-decl>
    <function-type size-in-bits='64' id='type-id-112'>
      <parameter type-id='type-id-14'/>
      <parameter type-id='type-id-13'/>
      <parameter type-id='type-id-20'/>
      <return type-id='type-id-10'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-113'>
      <parameter type-id='type-id-26'/>
      <parameter type-id='type-id-20'/>
      <return type-id='type-id-10'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-114'>
      <parameter type-id='type-id-92'/>
      <parameter type-id='type-id-20'/>
      <return type-id='type-id-10'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-115'>
      <parameter type-id='type-id-20'/>
      <parameter type-id='type-id-13'/>
      <parameter type-id='type-id-118'/>
      <parameter type-id='type-id-20'/>
      <return type-id='type-id-10'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-116'>
      <parameter type-id='type-id-20'/>
      <parameter type-id='type-id-13'/>
      <parameter type-id='type-id-17'/>
      <parameter type-id='type-id-118'/>
      <parameter type-id='type-id-20'/>
      <return type-id='type-id-10'/>
    </function-type>
  </abi-instr>
</abi-corpus>
