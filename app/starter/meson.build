# `droneshow new` carries its files inside the program: the starter show, and what `volery docs` says of the schema.
starter_reference = custom_target(
  'starter-reference',
  input: '../../schema/show.ecs',
  output: ['Config.schema.json', 'Formation.schema.json', 'Prefab.schema.json', 'Timeline.schema.json', 'components.md'],
  command: [volery, 'docs', '@INPUT@', '-o', '@OUTDIR@'],
  depends: show_generated,
  depend_files: files('../../codegen/volery/tools/docs/json_schema.py', '../../codegen/volery/tools/docs/reference.py'),
)
starter_files = custom_target(
  'starter-files',
  input: [
    files(
      'data/config/game_config.json',
      'data/formation/star.json',
      'data/prefab/drone.json',
      'data/timeline/show.json',
    ),
    starter_reference,
  ],
  output: 'starter_files.c',
  command: [python, files('embed.py'), '@OUTPUT@', meson.current_source_dir(), '@INPUT@'],
)
