import {
  type BufferGeometry,
  DoubleSide,
  GLSL3,
  Matrix3,
  RawShaderMaterial,
  type Texture,
  Vector3,
  Vector4,
} from "three";

// One small program draws all that does not bend, since a browser without a graphics card is slow to compile each. Like the games,
// it works on colours as they are displayed.
const VERTEX = `
precision highp sampler2DArray;
uniform mat4 modelViewMatrix, viewMatrix, projectionMatrix;
uniform mat3 uvTransform;
uniform int firstFace;
in vec3 position;
in vec2 uv;
in vec4 color, skinIndex, skinWeight;
out vec3 seenAt, corner;
out vec2 texel;
out vec4 vertexColor;
flat out int face;
flat out vec3 toSun;
#include <morphtarget_pars_vertex>
#include <skinning_pars_vertex>
void main() {
  // The names are those of three.js's chunks. Texture coordinates are morphed in the place of normals.
  vec3 transformed = position, objectNormal = vec3(uv, 0);
  #include <morphnormal_vertex>
  #include <morphtarget_vertex>
  #include <skinbase_vertex>
  #include <skinning_vertex>
  seenAt = (modelViewMatrix * vec4(transformed, 1)).xyz;
  toSun = mat3(viewMatrix) * vec3(0.42, 0.84, 0.34);
  corner = vec3(equal(ivec3(gl_VertexID % 3), ivec3(0, 1, 2)));
  texel = (uvTransform * vec3(objectNormal.xy, 1)).xy;
  vertexColor = color;
  face = firstFace + gl_VertexID / 3 + 1;
  gl_PointSize = 3.0;
  gl_Position = projectionMatrix * vec4(seenAt, 1);
}`;

const FRAGMENT = `
precision highp float;
precision highp int;
uniform sampler2D map;
uniform bool hasMap, hasColors, isLit, hasEdges, isVeil, isPicking, isLitUp;
uniform vec4 tint, fog;
uniform vec3 fogColor;
uniform float cutoff, fogShare, textureSaturation, brightness;
in vec3 seenAt, corner;
in vec2 texel;
in vec4 vertexColor;
flat in int face;
flat in vec3 toSun;
out vec4 result;
void main() {
  result = hasColors ? tint * vertexColor : tint;
  if (hasMap) result *= texture(map, texel);
  if (hasColors) result.rgb = mix(vec3(dot(result.rgb, vec3(0.3, 0.59, 0.11))), result.rgb, textureSaturation);
  if (!isLitUp) result.rgb *= brightness;
  // As sunlight() in render/draw_list.cc, which lights the stills.
  vec3 normal = normalize(cross(dFdx(seenAt), dFdy(seenAt))) * (gl_FrontFacing ? 1.0 : -1.0);
  if (isLit) result.rgb *= 0.76 + 0.24 * dot(normal, toSun);
  if (hasEdges) {
    vec3 pixels = corner / fwidth(corner);
    float nearest = min(pixels.x, min(pixels.y, pixels.z));
    // Those of small faces would only darken them.
    result.rgb *= 1.0 - 0.25 * clamp(1.0 - nearest, 0.0, 1.0) * clamp(0.04 / length(fwidth(corner)) - 0.2, 0.0, 1.0);
  }
  if (isVeil && !gl_FrontFacing) result.a *= 0.3;
  if (result.a < cutoff || (isPicking && result.a < 0.2)) discard;
  // The mode, the start, the end and the density.
  float thickness = -seenAt.z * fog.w;
  float hidden = fog.x == 3.0 ? (-seenAt.z - fog.y) / (fog.z - fog.y) : 1.0 - exp(-thickness * (fog.x == 2.0 ? thickness : 1.0));
  result.rgb = mix(result.rgb, fogColor, fogShare * clamp(hidden, 0.0, 1.0));
  if (isPicking) result = vec4(ivec4(face, face >> 8, face >> 16, 255) & 255) / 255.0;
}`;

/** What all paints share. */
export const shared = {
  isPicking: { value: false },
  /** Grey scenery cannot be taken for the colours of collision. */
  textureSaturation: { value: 1 },
  brightness: { value: 1 },
  fog: { value: new Vector4() },
  fogColor: { value: new Vector3() },
};

export interface PaintOptions {
  /** As in CSS, or four numbers. */
  tint: string | number[];
  opacity?: number;
  map?: Texture;
  hasColors?: boolean;
  isLit?: boolean;
  hasEdges?: boolean;
  /** Its back is fainter, and cannot be clicked. */
  isVeil?: boolean;
  cutoff?: number;
  isFogged?: boolean;
  /** It stays bright when all else is dimmed. */
  isLitUp?: boolean;
  firstFace?: number;
}

export function makePaint(options: PaintOptions): RawShaderMaterial {
  const { tint, opacity = 1 } = options;
  const channels =
    typeof tint === "string" ? [1, 3, 5].map((at) => parseInt(tint.slice(at, at + 2), 16) / 255).concat(opacity) : tint;
  const values = {
    tint: new Vector4().fromArray(channels),
    map: options.map ?? null,
    uvTransform: new Matrix3(),
    hasMap: Boolean(options.map),
    hasColors: options.hasColors ?? false,
    isLit: options.isLit ?? false,
    hasEdges: options.hasEdges ?? false,
    isVeil: options.isVeil ?? false,
    isLitUp: options.isLitUp ?? false,
    cutoff: options.cutoff ?? 0,
    fogShare: options.isFogged ? 1 : 0,
    firstFace: options.firstFace ?? 0,
  };
  return new RawShaderMaterial({
    glslVersion: GLSL3,
    vertexShader: VERTEX,
    fragmentShader: FRAGMENT,
    uniforms: { ...shared, ...Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { value }])) },
    side: DoubleSide,
    forceSinglePass: true,
    transparent: opacity < 1,
    depthWrite: opacity === 1,
  });
}

/** Turns on the chunks of three.js that this geometry needs. It does that by itself only for its own materials. */
export function letBend(paint: RawShaderMaterial, geometry: BufferGeometry): RawShaderMaterial {
  const morphs = geometry.morphAttributes.position?.length ?? 0;
  paint.defines = {
    USE_SKINNING: geometry.hasAttribute("skinIndex"),
    ...(morphs > 0 && {
      USE_MORPHTARGETS: true,
      USE_MORPHNORMALS: true,
      MORPHTARGETS_COUNT: morphs,
      MORPHTARGETS_TEXTURE_STRIDE: 2,
    }),
  };
  return paint;
}
