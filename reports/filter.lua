-- Brings in the files that a page shows from outside pages/, and warns of missing pictures.

local function read(path)
  local file = io.open(path, "rb")
  local contents = file and file:read("a")
  if file then file:close() end
  return contents
end

local function page_name()
  return (pandoc.path.split_extension(pandoc.path.filename(quarto.doc.input_file)))
end

-- The page is rendered again if this file changes, or appears. See report/rendering.py.
local function read_outside(path)
  local list = assert(io.open(page_name() .. ".filter-read", "a"))
  list:write(path, "\n")
  list:close()
  return read(path)
end

local function path_of(address)
  if address:match("^%a[%w+.-]*:") or address:match("^//") then return nil end
  local path = address:gsub("[?#].*", ""):gsub("^/", ""):gsub("%%(%x%x)", function(code)
    return string.char(tonumber(code, 16))
  end)
  return path
end

-- The address of a copy of ../results/mine.svg, from the working directory or else the study.
local function brought_in(path)
  local rest = path:match("^%.%./(.*)")
  if not rest or rest:match("^%.%./") then return nil end
  local study = pandoc.path.directory(os.getenv("HOTDICE_PAGES"))
  local working = os.getenv("HOTDICE_WORKING")
  local contents = read_outside(working .. "/" .. rest) or read_outside(study .. "/" .. rest)
  if not contents then return nil end
  local name = pandoc.path.filename(rest):gsub("[^%w.-]", "-")
  local copy = ("files/%s.made-%s-%s"):format(page_name(), pandoc.utils.sha1(rest):sub(1, 6), name)
  pandoc.system.make_directory("files", true)
  local file = assert(io.open(copy, "wb"))
  file:write(contents)
  file:close()
  return copy
end

local function picture_address(address)
  local path = path_of(address)
  if not path or path:match("^assets/") then return address end
  local found = brought_in(path) or (not path:match("^%.%./") and read(path) and address)
  if not found then quarto.log.warning("there is no picture " .. path) end
  return found
end

local function image(picture)
  local address = picture_address(picture.src)
  if not address then return pandoc.Span(picture.caption) end
  picture.src = address
  return picture
end

local function link(anchor)
  anchor.target = brought_in(path_of(anchor.target) or "") or anchor.target
  return anchor
end

local function raw(html)
  if html.format ~= "html" or not html.text:find("<img", 1, true) then return nil end
  html.text = html.text:gsub("(<img[^>]-%ssrc=([\"']))(.-)(%2[^>]*>)", function(head, _, src, rest)
    local address = picture_address(src)
    return address and head .. address .. rest or ""
  end)
  return html
end

-- Of what comes before the first section, Quarto's search reads only the first block.
local function join_opening(document)
  local _, first = document.blocks:find_if(function(block) return block.t == "Header" end)
  if not first or first < 3 or not quarto.doc.has_bootstrap() then return nil end
  local opening = pandoc.Blocks({})
  for _ = 2, first do opening:insert(document.blocks:remove(1)) end
  document.blocks:insert(1, pandoc.Div(opening, { class = "quarto-include-in-search-index" }))
  return document
end

return { { Image = image, Link = link, RawBlock = raw, RawInline = raw, Pandoc = join_opening } }
