-- A line is a path, which may be empty, then a space and a body.
-- Posts each line of a file once, from a given line on, and prints the figures as JSON.
local requests, sent = {}, 0

function init(args)
  if args[1] then
    for line in io.lines(args[1]) do
      local path, body = line:match("^([^ ]*) (.*)$")
      local headers = {["Content-Type"] = "application/json"}
      requests[#requests + 1] = wrk.format("POST", path ~= "" and path or nil, headers, body)
    end
    sent = tonumber(args[2])
  else
    requests[1] = wrk.format()
  end
end

function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format(
    '{"requests": %d, "seconds": %f, "failed": %d, "median": %f, "p99": %f}',
    summary.requests, summary.duration / 1e6,
    errors.connect + errors.read + errors.write + errors.status + errors.timeout,
    latency:percentile(50) / 1e3, latency:percentile(99) / 1e3))
end
