" Volery schemas. No word is reserved, so a word before `:` or after `.` is never a keyword.
if exists("b:current_syntax")
  finish
endif

function! s:Words(group, words) abort
  execute 'syntax match' a:group '/\v\.@1<!<%(' . join(split(a:words), '|') . ')>%(\s*:)@!/'
endfunction

call s:Words('ecsDirective', 'schema import json_suffix')
call s:Words('ecsDeclaration', 'phase enum struct component event document resource query index system')
call s:Words('ecsMark', 'shared state transient')
call s:Words('ecsClause', 'read write accumulate reduce with without lookup add set remove spawn destroy reparent')
call s:Words('ecsClause', 'assign send receive search when while every sliced after before key carry group radius cell bounds')
call s:Words('ecsKeyword', 'fixed flush in per block table once on init via by min max sum parent hierarchy')
call s:Words('ecsKeyword', 'rank count changed ticks second seconds ms')
call s:Words('ecsType', 'bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 vec2 vec3 vec4 quat color entity tick')
call s:Words('ecsType', 'string opaque asset components entities')
call s:Words('ecsTrait', 'Core DataDriven OneShot SyncOnCatchUp HasCreationTime HasInitializer Packed OwnsHandles')
call s:Words('ecsTrait', 'SeedPolicy Target Storage Cosmetic Outgoing Requires')
call s:Words('ecsConstant', 'true false null')

syntax match ecsAttribute /@\w\+/
syntax match ecsNumber /\v\w@1<![-+]?%(0[xX]\x+|%(\d+\.?\d*|\.@1<!\.\d+)%([eE][-+]?\d+)?)/
syntax match ecsEscape /\v\\%(["\\\/bfnrt]|u\x{4})/ contained
syntax region ecsString start=/"/ skip=/\\./ end=/"/ end=/$/ contains=ecsEscape
syntax match ecsComment +//.*+ contains=@Spell
syntax match ecsDoc +////\@!.*+ contains=@Spell
syntax region ecsComment start=+/\*+ end=+\*/+ contains=@Spell
syntax sync minlines=200

highlight default link ecsDirective Include
highlight default link ecsDeclaration Structure
highlight default link ecsMark StorageClass
highlight default link ecsClause Statement
highlight default link ecsKeyword Keyword
highlight default link ecsType Type
highlight default link ecsTrait Special
highlight default link ecsConstant Constant
highlight default link ecsAttribute PreProc
highlight default link ecsNumber Number
highlight default link ecsEscape SpecialChar
highlight default link ecsString String
highlight default link ecsComment Comment
highlight default link ecsDoc SpecialComment

let b:current_syntax = "ecs"
