plain = static_library(
  'survivors-plain',
  'plain.c',
  c_args: cc.get_supported_arguments('-march=native', '-fno-math-errno', '-fno-trapping-math', '-ffp-contract=fast'),
)
executable('survivors', 'main.c', c_args: app_args, link_with: plain, dependencies: survivors_dep)
