// Each command returns its exit status.
#pragma once

#include "cli/session.hpp"

namespace errkb::cli {

int run_match(Session& session);
int run_scan(Session& session);
int run_merge(Session& session);
int run_learn(Session& session);

int run_diagnose(Session& session);
int run_runbook(Session& session);
int run_collect(Session& session);
int run_wrapped(Session& session);

int run_show(Session& session);
int run_list(Session& session);
int run_search(Session& session);
int run_graph(Session& session);
int run_about(Session& session);

int run_import(Session& session);
int run_export(Session& session);
int run_remove(Session& session);
int run_check(Session& session);
int run_new(Session& session);

int run_report(Session& session);
int run_withdraw(Session& session);
int run_outcomes(Session& session);

int run_lsp(Session& session);
int run_serve(Session& session);
int run_completion(Session& session);

}  // namespace errkb::cli
