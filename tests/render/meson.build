benchmark('render-lod', executable('render-bench', 'bench.c', dependencies: render_dep), timeout: 300)
