-- A writer's steps in Neovim. After each, it notes the text that is underlined.
local seen, published = {}, 0
local client = vim.lsp.start_client({
  cmd = { vim.env.PYTHON, "-m", "lafz", "lsp" },
  root_dir = vim.fn.getcwd(),
  handlers = {
    ["textDocument/publishDiagnostics"] = function(...)
      vim.lsp.diagnostic.on_publish_diagnostics(...)
      published = published + 1
    end,
  },
})

local function underlined(one)
  return vim.fn.getline(one.lnum + 1):sub(one.col + 1, one.end_col)
end

local function step(act)
  local before = published
  act()
  assert(vim.wait(100000, function() return published > before end), "no diagnostics came")
  table.insert(seen, vim.tbl_map(underlined, vim.diagnostic.get(0)))
end

local function choose(title)
  return function()
    local first = vim.diagnostic.get(0)[1]
    vim.api.nvim_win_set_cursor(0, { first.lnum + 1, first.col })
    vim.ui.select = function(items, options, take)
      for _, item in ipairs(items) do
        if options.format_item(item):find(title) then return take(item) end
      end
    end
    vim.lsp.buf.code_action()
  end
end

local is_done, fault = pcall(function()
  step(function() vim.lsp.buf_attach_client(0, client) end)
  step(choose("Replace"))
  step(choose("Add"))
  step(choose("Switch off"))
  step(function() vim.fn.append("$", { "", vim.env.NEW_LINE }) end)
  vim.cmd("silent write")
  vim.fn.writefile(vim.fn.readfile("lafz.toml"), "added.toml")
  step(function() vim.fn.writefile({}, "lafz.toml") end)
end)
io.stdout:write(vim.fn.json_encode(is_done and seen or { fault, seen }))
vim.cmd("quitall!")
