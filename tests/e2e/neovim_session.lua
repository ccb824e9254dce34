-- Uses errkb in the open log as a person would, and writes what Neovim then holds to seen.json.
local seen = {}

local function wait_for(what, condition)
  assert(vim.wait(120000, condition, 20), "no " .. what)
end

local function marks(count)
  wait_for(count .. " diagnostics", function() return #vim.diagnostic.get(0) == count end)
  return vim.tbl_map(function(mark)
    local text = vim.api.nvim_buf_get_text(0, mark.lnum, mark.col, mark.end_lnum, mark.end_col, {})
    return { line = mark.lnum, column = mark.col, text = text[1], severity = mark.severity }
  end, vim.diagnostic.get(0))
end

local function hover()
  vim.lsp.buf.hover()
  wait_for("hover", function() return vim.b.lsp_floating_preview ~= nil end)
  local window = vim.b.lsp_floating_preview
  local lines = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, false)
  vim.api.nvim_win_close(window, true)
  return table.concat(lines, "\n")
end

local function run_first_action()
  local title, answered
  vim.ui.select = function(items, _, choose)
    title = items[1].action.title
    choose(items[1])
  end
  vim.lsp.handlers["window/showMessage"] = function() answered = true end
  vim.lsp.buf.code_action()
  wait_for("answer to the code action", function() return answered == true end)
  return title
end

local function session()
  seen.opened = marks(2)
  seen.encoding = vim.lsp.get_clients()[1].offset_encoding
  vim.api.nvim_win_set_cursor(0, { seen.opened[1].line + 1, seen.opened[1].column })
  seen.hover = hover()
  seen.action = run_first_action()
  vim.api.nvim_buf_set_text(0, 1, 0, 1, #"训练 🚀", { "😀" })
  vim.api.nvim_buf_set_lines(0, -1, -1, false, { "写入 💾 No space left on device" })
  seen.edited = marks(3)
  vim.fn.writefile({ vim.json.encode(seen) }, "seen.json")
end

vim.schedule(function()
  local is_done, failure = pcall(session)
  if not is_done then io.stderr:write(failure) end
  vim.cmd(is_done and "quitall!" or "cquit")
end)
