// Every class, declared and not defined. A plug-in that declares one itself makes it ambiguous.
#pragma once

#include <maya/MTypes.h>
#include <maya/host/Proxy.h>

namespace Autodesk::Maya::StandIn {

class MAngle;
class MAnimControl;
class MAnimCurveChange;
class MArgList;
class MArgParser;
class MArrayDataHandle;
class MBoundingBox;
class MColor;
class MColorArray;
class MComputation;
class MDGContext;
class MDGContextGuard;
class MDGModifier;
class MDagModifier;
class MDagPath;
class MDagPathArray;
class MDataBlock;
class MDataHandle;
class MDistance;
class MDoubleArray;
class MEvaluationNode;
class MEventMessage;
class MFileIO;
class MFloatArray;
class MFn;
class MFnAnimCurve;
class MFnAttribute;
class MFnBase;
class MFnComponentListData;
class MFnDagNode;
class MFnData;
class MFnDependencyNode;
class MFnEnumAttribute;
class MFnMatrixAttribute;
class MFnMatrixData;
class MFnMesh;
class MFnMessageAttribute;
class MFnNumericAttribute;
class MFnNumericData;
class MFnNurbsCurve;
class MFnPlugin;
class MFnReference;
class MFnSingleIndexedComponent;
class MFnTypedAttribute;
class MFnUnitAttribute;
class MFnVectorArrayData;
class MGlobal;
class MIntArray;
class MItDependencyNodes;
class MMatrix;
class MMatrixArray;
class MMessage;
class MNodeCacheDisablingInfo;
class MNodeCacheSetupInfo;
class MObject;
class MObjectArray;
class MPlug;
class MPlugArray;
class MPoint;
class MPointArray;
class MPxCommand;
class MPxLocatorNode;
class MPxNode;
class MSceneMessage;
class MSelectionList;
class MSelectionMask;
class MSpace;
class MStatus;
class MString;
class MStringArray;
class MSyntax;
class MTime;
class MTimeArray;
class MTypeId;
class MVector;
class MVectorArray;

namespace MHWRender {
class MDrawRegistry;
class MFrameContext;
class MGeometry;
class MGeometryUtilities;
class MIndexBuffer;
class MIntersection;
class MPxSubSceneOverride;
class MRenderItem;
class MRenderer;
class MShaderInstance;
class MShaderManager;
class MSubSceneContainer;
class MVertexBuffer;
class MVertexBufferArray;
class MVertexBufferDescriptor;
}  // namespace MHWRender

}  // namespace Autodesk::Maya::StandIn

using namespace Autodesk::Maya::StandIn;
