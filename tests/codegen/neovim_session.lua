-- Edits parts/rules.ecs through Neovim's own client, and writes what it saw to seen.json.
local seen = {}
local time_limit_ms = 1000 * tonumber(vim.env.TIME_LIMIT)

local function session()
  local client = vim.lsp.start_client({ cmd = vim.fn.json_decode(vim.env.SERVER), root_dir = vim.fn.getcwd() })
  vim.cmd("edit parts/rules.ecs")
  local buffer = vim.api.nvim_get_current_buf()
  vim.lsp.buf_attach_client(buffer, client)

  local function diagnostics(count)
    assert(vim.wait(time_limit_ms, function() return #vim.diagnostic.get(buffer) == count end), "the diagnostics never came")
    return vim.diagnostic.get(buffer)
  end

  local function ask(method, line, byte)
    vim.api.nvim_win_set_cursor(0, { line, byte })
    local params = vim.lsp.util.make_position_params()
    return vim.lsp.buf_request_sync(buffer, "textDocument/" .. method, params, time_limit_ms)[client].result
  end

  seen.filetype = vim.bo.filetype
  seen.diagnostic = diagnostics(1)[1]
  vim.api.nvim_buf_set_text(buffer, 1, seen.diagnostic.col, 1, seen.diagnostic.end_col, { "Body" })
  diagnostics(0)
  seen.hover = ask("hover", 2, seen.diagnostic.col).contents.value
  seen.completion = vim.tbl_map(function(item) return item.label end, ask("completion", 2, seen.diagnostic.col + 5))
  local definition = ask("definition", 2, seen.diagnostic.col + 6)
  vim.lsp.util.apply_text_edits(ask("formatting", 1, 0), buffer, "utf-16")
  seen.formatted = vim.api.nvim_buf_get_lines(buffer, 0, -1, true)
  vim.lsp.util.jump_to_location(definition, "utf-16")
  seen.definition = { vim.fn.expand("%:t"), vim.fn.line("."), vim.fn.expand("<cword>") }
  vim.lsp.stop_client(client)
end

local succeeded, failure = pcall(session)
seen.failure = not succeeded and failure or nil
vim.fn.writefile({ vim.fn.json_encode(seen) }, "seen.json")
vim.cmd("qall!")
