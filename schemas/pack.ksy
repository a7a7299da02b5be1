meta:
  id: paddock_pack
  title: Paddock pack, version 1
  file-extension: pdk
  license: MIT
  endian: le
doc: |
  docs/formats/pack.md describes the checksum and the encodings of compressed sections, and libscene/runtime/paddock.h
  the meaning of each field. A field marked "text" is an offset into the STRS section of the same owner.
seq:
  - { id: magic, contents: [0x89, "PDK", 0x0d, 0x0a, 0x1a, 0x0a] }
  - { id: version, type: u4, valid: 1 }
  - { id: num_sections, type: u4 }
  - { id: file_size, type: u8 }
  - { id: ofs_sections, type: u8 }
  - { id: directory_checksum, type: checksum }
  - { id: reserved, size: 16 }
instances:
  sections: { pos: ofs_sections, type: section, repeat: expr, repeat-expr: num_sections }
types:
  section:
    seq:
      - { id: type, type: str, size: 4, encoding: ASCII }
      - { id: owner, type: u4, doc: "A scene, image or blob; 0xffffffff for the pack." }
      - { id: encoding, type: u4, doc: "0 plain, 1 deflated, 2 repeats, 3 deltas." }
      - { id: stride, type: u4 }
      - { id: ofs_stored, type: u8 }
      - { id: len_stored, type: u8 }
      - { id: size, type: u8 }
      - { id: checksum, type: checksum }
    instances:
      stored: { io: _root._io, pos: ofs_stored, size: len_stored }
      records:
        io: _root._io
        pos: ofs_stored
        size: stride
        type: record(type)
        repeat: expr
        repeat-expr: size / stride
        if: encoding == 0 and stride > 1
  record:
    params:
      - { id: section_type, type: str }
    seq:
      - id: body
        type:
          switch-on: section_type
          cases:
            '"SCNS"': scene_entry
            '"IMGS"': image_entry
            '"BLBS"': blob_entry
            '"NODE"': node
            '"MESH"': mesh
            '"PRIM"': primitive
            '"MATL"': material
            '"CLAS"': class_name
            '"VERD"': verdict
            '"GRUP"': group
            '"CTRI"': triangle
            '"TRIG"': trigger
            '"FACT"': facet
            '"MARK"': marker
            '"GATE"': gate
            '"LINK"': index
            '"POSE"': pose
            '"ATTR"': attribute
            '"ANIM"': animation
            '"CHAN"': channel
            '"KEYS"': key
            '"CAMS"': camera
            '"LITE"': light
            '"BODY"': body
            '"JOIN"': joint
            '"RAIL"': rail
            '"RPNT"': vec3
            '"INFO"': info
            '"CRSE"': course
            '"FOGS"': fog
            '"MMAP"': minimap
            '"KART"': kart
            '"POSN"': vec3
            '"NORM"': vec3
            '"TEXC"': uv
            '"TEX2"': uv
            '"FNSH"': finish
            '"AMOV"': animation_motion
            '"NMOV"': node_motion
            '"TMOV"': material_motion
            '"MMOV"': mesh_motion
            '"PMOV"': primitive_motion
            '"CURV"': channel
            '"FRAM"': index
            '"BONE"': bone
            '"WGHT"': weight
            '"BIND"': bound_vertex
            '"INFL"': influence
            '"MORP"': morph_offset
            '"COLR"': color
            '"FACE"': face
            '"GFAC"': index
            '"NBOX"': bounds
  checksum:
    seq:
      - { id: sum, type: u8 }
      - { id: sum_of_sums, type: u8 }
  scene_entry:
    seq:
      - { id: id, type: u4, doc: text }
      - { id: sky, type: u4, doc: text }
  image_entry:
    seq:
      - { id: name, type: u4, doc: text }
      - { id: width, type: u4 }
      - { id: height, type: u4 }
  blob_entry:
    seq:
      - { id: name, type: u4, doc: text }
      - { id: image, type: u4 }
  node:
    seq:
      - { id: name, type: u4, doc: text }
      - { id: parent, type: u4 }
      - { id: mesh, type: u4 }
      - { id: flags, type: u4 }
      - { id: role, type: u4 }
      - { id: attributes, type: range }
      - { id: translation, type: vec3 }
      - { id: rotation, type: f4, repeat: expr, repeat-expr: 4 }
      - { id: scale, type: vec3 }
      - { id: world, type: matrix }
  mesh:
    seq:
      - { id: name, type: u4, doc: text }
      - { id: primitives, type: range }
  primitive:
    seq:
      - { id: material, type: u4 }
      - { id: flags, type: u4 }
      - { id: vertices, type: range }
      - { id: faces, type: range }
      - { id: first_normal, type: u4 }
      - { id: first_uv, type: u4 }
      - { id: first_color, type: u4 }
  material:
    seq:
      - { id: name, type: u4, doc: text }
      - { id: texture, type: u4, doc: text }
      - { id: image, type: u4 }
      - { id: flags, type: u4 }
      - { id: alpha_mode, type: u4 }
      - { id: wrap_u, type: u4 }
      - { id: wrap_v, type: u4 }
      - { id: id, type: s4 }
      - { id: texture_id, type: s4 }
      - { id: attributes, type: range }
      - { id: color, type: f4, repeat: expr, repeat-expr: 4 }
      - { id: emissive, type: vec3 }
      - { id: alpha_cutoff, type: f4 }
  class_name:
    seq:
      - { id: name, type: u4, doc: text }
  verdict:
    seq:
      - { id: flags, type: u4 }
      - { id: tag, type: u4 }
      - { id: material_class, type: u4 }
      - { id: role, type: u4 }
      - { id: surface, type: u4, doc: text }
      - { id: marker_kind, type: u4, doc: text }
      - { id: rules, type: u4, repeat: expr, repeat-expr: 4, doc: text }
      - { id: guesses, type: u4 }
  group:
    seq:
      - { id: node, type: u4 }
      - { id: primitive, type: u4 }
      - { id: verdict, type: u4 }
      - { id: faces, type: range }
  triangle:
    seq:
      - { id: corners, type: vec3, repeat: expr, repeat-expr: 3 }
      - { id: normal, type: vec3 }
      - { id: verdict, type: u4 }
  trigger:
    seq:
      - { id: name, type: u4, doc: text }
      - { id: node, type: u4 }
      - { id: facets, type: range }
      - { id: bounds, type: bounds }
  facet:
    seq:
      - { id: corners, type: vec3, repeat: expr, repeat-expr: 3 }
  marker:
    seq:
      - { id: name, type: u4, doc: text }
      - { id: kind, type: u4, doc: text }
      - { id: flags, type: u4 }
      - { id: attributes, type: range }
      - { id: pose, type: pose }
  rail:
    seq:
      - { id: name, type: u4, doc: text }
      - { id: flags, type: u4 }
      - { id: points, type: range }
  gate:
    seq:
      - { id: name, type: u4, doc: text }
      - { id: tag, type: u4, doc: text }
      - { id: facets, type: range }
      - { id: line, type: range }
      - { id: next, type: range }
      - { id: normal, type: vec3 }
  index:
    seq:
      - { id: value, type: u4 }
  pose:
    seq:
      - { id: position, type: vec3 }
      - { id: forward, type: vec3 }
      - { id: up, type: vec3 }
  attribute:
    seq:
      - { id: name, type: u4, doc: text }
      - { id: value, type: u4, doc: text }
      - { id: number, type: f4 }
  animation:
    seq:
      - { id: name, type: u4, doc: text }
      - { id: loops, type: u4 }
      - { id: channels, type: range }
  channel:
    seq:
      - { id: node, type: u4 }
      - { id: path, type: u4 }
      - { id: steps, type: u4 }
      - { id: keys, type: range }
  key:
    seq:
      - { id: seconds, type: f4 }
      - { id: value, type: f4, repeat: expr, repeat-expr: 4 }
  camera:
    seq:
      - { id: node, type: u4 }
      - { id: vertical_fov, type: f4 }
      - { id: near_plane, type: f4 }
      - { id: far_plane, type: f4 }
  light:
    seq:
      - { id: node, type: u4 }
      - { id: color, type: vec3 }
      - { id: intensity, type: f4 }
      - { id: inner_cone, type: f4 }
      - { id: outer_cone, type: f4 }
  body:
    seq:
      - { id: node, type: u4 }
      - { id: shape, type: u4 }
      - { id: size, type: vec3 }
      - { id: mass, type: f4 }
  joint:
    seq:
      - { id: name, type: u4, doc: text }
      - { id: flags, type: u4 }
      - { id: node1, type: u4 }
      - { id: node2, type: u4 }
      - { id: anchor, type: vec3 }
      - { id: axis, type: vec3 }
      - { id: low_limit, type: f4 }
      - { id: high_limit, type: f4 }
  info:
    seq:
      - { id: id, type: u4, doc: text }
      - { id: format, type: u4, doc: text }
      - { id: default_rules, type: u4, doc: text }
      - { id: rules, type: u4, doc: text }
      - { id: sky, type: u4, doc: text }
      - { id: attributes, type: range }
      - { id: unit, type: f4 }
      - { id: to_source, type: matrix }
  course:
    seq:
      - { id: laps, type: u4 }
      - { id: finish, type: u4 }
      - { id: flags, type: u4 }
      - { id: grid, type: range }
  fog:
    seq:
      - { id: color, type: vec3 }
      - { id: mode, type: u4 }
      - { id: start, type: f4 }
      - { id: end, type: f4 }
      - { id: density, type: f4 }
  minimap:
    seq:
      - { id: image, type: u4 }
      - { id: width, type: u4 }
      - { id: height, type: u4 }
      - { id: centre_x, type: f4 }
      - { id: centre_z, type: f4 }
      - { id: scale, type: f4 }
  kart:
    seq:
      - { id: half_width, type: f4 }
      - { id: half_length, type: f4 }
      - { id: parameters, type: range }
  vec3:
    seq:
      - { id: x, type: f4 }
      - { id: "y", type: f4 }
      - { id: z, type: f4 }
  uv:
    seq:
      - { id: u, type: f4 }
      - { id: v, type: f4 }
  color:
    seq:
      - { id: red, type: u1 }
      - { id: green, type: u1 }
      - { id: blue, type: u1 }
      - { id: alpha, type: u1 }
  face:
    seq:
      - { id: corners, type: u4, repeat: expr, repeat-expr: 3 }
  bounds:
    seq:
      - { id: min, type: vec3 }
      - { id: max, type: vec3 }
  range:
    seq:
      - { id: first, type: u4 }
      - { id: count, type: u4 }
  matrix:
    seq:
      - { id: x, type: vec3 }
      - { id: "y", type: vec3 }
      - { id: z, type: vec3 }
      - { id: origin, type: vec3 }
  finish:
    seq:
      - { id: material, type: u4 }
      - { id: metallic, type: f4 }
      - { id: roughness, type: f4 }
      - { id: normal_scale, type: f4 }
      - { id: occlusion_strength, type: f4 }
      - { id: emission_strength, type: f4 }
      - { id: maps, type: map, repeat: expr, repeat-expr: 4, doc: "Metal and roughness, normal, occlusion, emission." }
  map:
    seq:
      - { id: image, type: u4 }
      - { id: wrap_u, type: u4 }
      - { id: wrap_v, type: u4 }
      - { id: uv_set, type: u4, doc: "0 for TEXC, 1 for TEX2." }
  animation_motion:
    seq:
      - { id: is_clip, type: u4 }
      - { id: curves, type: range }
  node_motion:
    seq:
      - { id: dormant, type: u4 }
      - { id: billboard, type: u4 }
  material_motion:
    seq:
      - { id: uv_offset, type: uv }
      - { id: uv_scale, type: uv }
      - { id: uv_rotation, type: f4 }
      - { id: frames, type: range }
  mesh_motion:
    seq:
      - { id: bones, type: range }
      - { id: weights, type: range }
  primitive_motion:
    seq:
      - { id: first_second_uv, type: u4 }
      - { id: first_bound_vertex, type: u4 }
      - { id: first_influence, type: u4 }
      - { id: first_offset, type: u4 }
  bone:
    seq:
      - { id: node, type: u4 }
      - { id: inverse_bind, type: matrix }
  weight:
    seq:
      - { id: value, type: f4 }
  bound_vertex:
    seq:
      - { id: position, type: vec3 }
      - { id: normal, type: vec3 }
  influence:
    seq:
      - { id: bones, type: u2, repeat: expr, repeat-expr: 4 }
      - { id: weights, type: f4, repeat: expr, repeat-expr: 4 }
  morph_offset:
    seq:
      - { id: position, type: vec3 }
      - { id: normal, type: vec3 }
      - { id: uv, type: uv }
